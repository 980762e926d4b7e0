/* What the JDK and OpenSSL, built for glibc, import and musl lacks. The library itself calls none of it. */
#include <stdarg.h>
#include <stddef.h>

/* Declared here, because glibc's headers would bring in more of glibc's own names. */
char *strdup(const char *text);
char *strcat(char *to, const char *from);
char *strtok_r(char *text, const char *delimiters, char **rest);
void *memcpy(void *to, const void *from, size_t bytes);
void *memset(void *to, int value, size_t bytes);
void *calloc(size_t count, size_t bytes);
void free(void *memory);
void *dlsym(void *library, const char *name);
int vsprintf(char *to, const char *format, va_list arguments);
int vfprintf(void *file, const char *format, va_list arguments);

char *__strdup(const char *text) { return strdup(text); }
char *__strtok_r(char *text, const char *delimiters, char **rest) { return strtok_r(text, delimiters, rest); }
void *__sched_cpualloc(size_t processors) { return calloc(processors / 64 + 1, 8); }
void __sched_cpufree(void *set) { free(set); }
void *dlvsym(void *library, const char *name) { return dlsym(library, name); }
int malloc_trim(void) { return 0; }

const char *__rawmemchr(const char *from, int wanted) {
    while (*from != (char) wanted) from++;
    return from;
}

/* The checked forms, without their checks. */
void *__memcpy_chk(void *to, const void *from, size_t bytes) { return memcpy(to, from, bytes); }
void *__memset_chk(void *to, int value, size_t bytes) { return memset(to, value, bytes); }
char *__strcat_chk(char *to, const char *from) { return strcat(to, from); }
long __fdelt_chk(long descriptor) { return descriptor / 64; }
void __syslog_chk(void) {}

int __vfprintf_chk(void *file, int level, const char *format, va_list arguments) {
    return vfprintf(file, format, arguments);
}

int __fprintf_chk(void *file, int level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}

int __sprintf_chk(char *to, int level, size_t room, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsprintf(to, format, arguments);
    va_end(arguments);
    return length;
}

/* Only OpenSSL's asynchronous jobs use these. */
int getcontext(void) { return -1; }
int setcontext(void) { return -1; }
void makecontext(void) {}
