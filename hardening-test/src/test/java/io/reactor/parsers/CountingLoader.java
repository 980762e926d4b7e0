package io.reactor.parsers;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Map;

/** Loads the project's classes anew, so changed that they tell {@link Work} of each branch, copy and native allocation. */
final class CountingLoader extends ClassLoader {
    private static final ClassDesc WORK = ClassDesc.of(Work.class.getName());

    /** The last argument of each is a length. */
    private static final Map<String, String> COUNTERS = Map.of(
            "java/lang/System.arraycopy", "copy",
            "java/lang/foreign/MemorySegment.copy", "copy",
            "java/nio/ByteBuffer.get", "copy",
            "java/nio/ByteBuffer.put", "copy",
            "java/lang/foreign/Arena.allocate", "allocate");

    CountingLoader() {
        super(CountingLoader.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("io.reactor.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] code = file.readAllBytes();
            if (!name.equals(Work.class.getName())) {
                var counting = ClassTransform.transformingMethodBodies(CountingLoader::count);
                code = ClassFile.of().transformClass(ClassFile.of().parse(code), counting);
            }
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static void count(CodeBuilder code, CodeElement next) {
        if (next instanceof BranchInstruction) {
            code.invokestatic(WORK, "branch", ConstantDescs.MTD_void);
        } else if (next instanceof InvokeInstruction call) {
            String counter = COUNTERS.get(
                    call.owner().asInternalName() + "." + call.name().stringValue());
            if (counter != null && !isWithoutLength(call)) {
                countLastArgument(
                        code, counter, call.typeSymbol().parameterList().getLast());
            }
        }
        code.with(next);
    }

    /** The shorter forms of a {@code ByteBuffer}'s get and put end in an index, a value or an array. */
    private static boolean isWithoutLength(InvokeInstruction call) {
        return call.owner().asInternalName().equals("java/nio/ByteBuffer")
                && call.typeSymbol().parameterCount() < 3;
    }

    private static void countLastArgument(CodeBuilder code, String counter, ClassDesc type) {
        if (type.isPrimitive()) {
            (type.equals(ConstantDescs.CD_long) ? code.dup2() : code.dup())
                    .invokestatic(WORK, counter, MethodTypeDesc.of(ConstantDescs.CD_void, type));
        }
    }
}
