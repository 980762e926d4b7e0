package io.reactor.benchmarks.shared;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Ten copies of a handler's class. To the JIT they are as different as an application's ten handlers. */
public final class TenClasses<T> {
    private final Class<T> base;
    private final List<Constructor<?>> constructors = new ArrayList<>();

    /** The template is a top-level class in the lookup's package. */
    public TenClasses(MethodHandles.Lookup lookup, Class<? extends T> template, Class<T> base) {
        this.base = base;
        try (InputStream file = template.getResourceAsStream(template.getSimpleName() + ".class")) {
            byte[] bytes = Objects.requireNonNull(file).readAllBytes();
            for (int i = 0; i < 10; i++) {
                Constructor<?> constructor =
                        lookup.defineHiddenClass(bytes, true).lookupClass().getDeclaredConstructor();
                constructor.setAccessible(true);
                constructors.add(constructor);
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot copy " + template, e);
        }
    }

    /** Returns a new instance of each. */
    public List<T> instances() {
        var instances = new ArrayList<T>();
        for (Constructor<?> constructor : constructors) {
            try {
                instances.add(base.cast(constructor.newInstance()));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return instances;
    }
}
