package io.reactor.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** What some modules export to everyone, as the compiler reads it from their sources. */
final class Api implements AutoCloseable {
    final Elements elements;
    final Types types;
    final List<ModuleElement> modules;

    private final Trees trees;
    private final StandardJavaFileManager files;

    /** Takes the folder of sources of each module, by its name. */
    Api(Map<String, Path> sources) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        files = compiler.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8);
        var descriptors = new ArrayList<Path>();
        for (var module : sources.entrySet()) {
            files.setLocationForModule(
                    StandardLocation.MODULE_SOURCE_PATH, module.getKey(), List.of(module.getValue()));
            descriptors.add(module.getValue().resolve("module-info.java"));
        }
        // Nothing is written, but the compiler insists on a place for it.
        Path output = Files.createDirectories(Path.of("target", "no-classes"));
        var options =
                List.of("-proc:none", "-d", output.toString(), "--module-path", System.getProperty("java.class.path"));
        var task = (JavacTask) compiler.getTask(
                null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(descriptors));
        elements = task.getElements();
        types = task.getTypes();
        trees = Trees.instance(task);
        modules = sources.keySet().stream()
                .sorted()
                .map(elements::getModuleElement)
                .toList();

        // Sources are read on demand, so errors show only after a walk.
        boolean isEmpty = declarations().toList().isEmpty();
        var errors = diagnostics.getDiagnostics().stream()
                .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
                .toList();
        if (isEmpty || !errors.isEmpty()) {
            throw new IllegalStateException("Cannot read the API of " + sources.keySet() + ": " + errors);
        }
    }

    static Stream<PackageElement> packagesOf(ModuleElement module) {
        return ElementFilter.exportsIn(module.getDirectives()).stream()
                .filter(export -> export.getTargetModules() == null)
                .map(ModuleElement.ExportsDirective::getPackage)
                .sorted(comparing(Object::toString));
    }

    /** Returns the types of a package or a type that users can name, each followed by its own. */
    static Stream<TypeElement> typesIn(Element owner) {
        return ElementFilter.typesIn(owner.getEnclosedElements()).stream()
                .filter(Api::isVisible)
                .sorted(comparing(Object::toString))
                .flatMap(type -> Stream.concat(Stream.of(type), typesIn(type)));
    }

    /** Leaves out what the language adds to every enum and record. */
    Stream<? extends Element> membersOf(TypeElement type) {
        return type.getEnclosedElements().stream()
                .filter(member -> !(member instanceof TypeElement) && isVisible(member))
                .filter(member -> member.getKind() != ElementKind.RECORD_COMPONENT && trees.getTree(member) != null);
    }

    /** Returns each exported type and member. */
    Stream<Element> declarations() {
        return modules.stream()
                .flatMap(Api::packagesOf)
                .flatMap(Api::typesIn)
                .flatMap(type -> Stream.concat(Stream.of(type), membersOf(type)));
    }

    /** Returns whether any module may name this type, which can also be one of the JDK or of a dependency. */
    boolean isExported(Element type) {
        if (type instanceof PackageElement owner) {
            return packagesOf(elements.getModuleOf(owner)).anyMatch(owner::equals);
        }
        return isVisible(type) && isExported(type.getEnclosingElement());
    }

    @Override
    public void close() throws IOException {
        files.close();
    }

    private static boolean isVisible(Element element) {
        return element.getModifiers().contains(Modifier.PUBLIC)
                || (element.getModifiers().contains(Modifier.PROTECTED)
                        && !element.getEnclosingElement().getModifiers().contains(Modifier.FINAL));
    }
}
