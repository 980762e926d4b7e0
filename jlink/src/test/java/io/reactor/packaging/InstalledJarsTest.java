package io.reactor.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleFinder;
import java.lang.reflect.AccessibleObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** What ./install delivers, and what of it an application can reach. */
class InstalledJarsTest {
    private static final Pattern HIDDEN = Pattern.compile(".*\\.(internal|spi|readiness|nio|local|natives)(\\..*)?");

    private static Repository repository;
    private static List<Path> jars;
    private static List<Path> modulePath;
    private static Set<String> modules;
    private static List<Class<?>> hidden;

    @BeforeAll
    static void loadAsModules() throws Exception {
        repository = Repository.withWorkingTree();
        jars = repository.files(Repository.VERSION + ".jar").stream()
                .map(repository.ours()::resolve)
                .toList();
        var ours = ModuleFinder.of(jars.toArray(Path[]::new)).findAll();
        modules = ours.stream().map(module -> module.descriptor().name()).collect(Collectors.toSet());
        modulePath = new ArrayList<>(jars);
        for (Class<?> library : List.of(Logger.class, Nullable.class)) {
            modulePath.add(Path.of(
                    library.getProtectionDomain().getCodeSource().getLocation().toURI()));
        }
        var graph = ModuleLayer.boot()
                .configuration()
                .resolve(ModuleFinder.of(modulePath.toArray(Path[]::new)), ModuleFinder.of(), modules);
        var layer = ModuleLayer.boot().defineModulesWithOneLoader(graph, ClassLoader.getPlatformClassLoader());
        hidden = new ArrayList<>();
        for (var reference : ours) {
            Module module = layer.findModule(reference.descriptor().name()).orElseThrow();
            try (var reader = reference.open()) {
                reader.list()
                        .filter(entry -> entry.endsWith(".class") && !entry.endsWith("-info.class"))
                        .map(entry -> entry.replaceFirst("\\.class$", "").replace('/', '.'))
                        .filter(HIDDEN.asMatchPredicate())
                        .forEach(name -> hidden.add(Class.forName(module, name)));
            }
        }
        assertTrue(hidden.size() > 200, "Hidden classes: " + hidden.size());
    }

    @Test
    void theBomListsEachJar() throws IOException {
        Path bom = repository
                .files("io.reactor.bom-" + Repository.VERSION + ".pom")
                .getFirst();
        var listed = Pattern.compile("<dependency>.*?<artifactId>(.*?)<", Pattern.DOTALL)
                .matcher(Files.readString(repository.ours().resolve(bom)))
                .results()
                .map(match -> match.group(1) + "-" + Repository.VERSION + ".jar");
        assertEquals(
                jars.stream().map(jar -> jar.getFileName().toString()).collect(Collectors.toSet()),
                listed.collect(Collectors.toSet()));
    }

    @Test
    void eachJarHasSourcesAndJavadoc() throws IOException {
        var pages = new ArrayList<String>();
        for (Path jar : jars) {
            String stem = jar.toString().replaceFirst("\\.jar$", "");
            try (var sources = new ZipFile(stem + "-sources.jar");
                    var javadoc = new ZipFile(stem + "-javadoc.jar")) {
                assertTrue(sources.getEntry("module-info.java") != null, stem);
                assertTrue(javadoc.stream().anyMatch(page -> page.getName().endsWith("module-summary.html")), stem);
                List<String> hiddenPages = javadoc.stream()
                        .map(page -> page.getName().replaceFirst("^[^/]*/", "").replace('/', '.'))
                        .filter(page ->
                                page.endsWith(".html") && HIDDEN.matcher(page).matches())
                        .toList();
                assertEquals(List.of(), hiddenPages);
                pages.addAll(javadoc.stream().map(page -> page.getName()).toList());
            }
        }
        for (String type :
                List.of("Future", "Buffer", "Channel", "EmbeddedChannel", "Decoder", "TlsContext", "RtspCodec")) {
            assertTrue(pages.stream().anyMatch(page -> page.endsWith("/" + type + ".html")), type);
        }
    }

    @Test
    void reflectionOpensNoHiddenMember() {
        List<AccessibleObject> opened = hidden.stream()
                .<AccessibleObject[]>flatMap(type ->
                        Stream.of(type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields()))
                .flatMap(Stream::of)
                .filter(AccessibleObject::trySetAccessible)
                .toList();
        assertEquals(List.of(), opened);
    }

    @Test
    void theCompilerRefusesEachHiddenPackage(@TempDir Path folder) throws IOException {
        var examples = new HashMap<String, String>();
        hidden.stream()
                .filter(type -> type.getEnclosingClass() == null)
                .forEach(type -> examples.put(type.getPackageName(), type.getName()));
        Path module = Files.writeString(
                folder.resolve("module-info.java"), "module curious {" + each(modules, "requires %s;") + "}");
        Path source = Files.writeString(
                folder.resolve("Curious.java"),
                "package curious; import io.reactor.channel.Channel;" + each(examples.values(), "import %s;")
                        + "class Curious {}");
        String path = modulePath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));

        var errors = new StringWriter();
        var out = new PrintWriter(errors);
        ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        out,
                        out,
                        "-XDrawDiagnostics",
                        "-p",
                        path,
                        "-d",
                        folder.toString(),
                        module.toString(),
                        source.toString());

        String refused = "compiler.err.package.not.visible: ";
        examples.keySet()
                .forEach(name -> assertTrue(errors.toString().contains(refused + name + ","), name + "\n" + errors));
        assertFalse(errors.toString().contains(refused + "io.reactor.channel,"), errors::toString);
    }

    private static String each(Collection<String> names, String format) {
        return names.stream().map(format::formatted).collect(Collectors.joining("\n"));
    }
}
