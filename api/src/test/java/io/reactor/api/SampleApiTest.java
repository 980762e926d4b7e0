package io.reactor.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows on a small module that the listing and the rules see what they are meant to. */
class SampleApiTest {
    @TempDir
    Path folder;

    @Test
    void theListingShowsWhatUsersCanReach() throws IOException {
        try (Api api = moduleWith("""
                public abstract class Sample<T extends @Nullable Object> implements Comparable<Sample<T>> {
                    public static final int LIMIT = 1 << 4;
                    int packaged;
                    protected Sample() {}
                    public synchronized <U> @Nullable U pick(List<? super @Nullable T> from, U... more) { return null; }
                    protected abstract void fill(char @Nullable [] text, @Nullable String[] names) throws Exception;
                    private void hidden() {}
                    public enum Kind { ONE }
                    public record Pair(int left, @Nullable String right) {}
                    public static final class Closed { private Closed() {} protected void unreachable() {} }
                    static class Packaged { public void unreachable() {} }
                }
                """)) {
            assertEquals("""
                    module sample
                        requires static transitive org.jspecify

                    package shown

                    abstract class Sample<T extends @Nullable Object> implements Comparable<Sample<T>>
                        static final int LIMIT = 16
                        protected Sample()
                        protected abstract void fill(char @Nullable [] text, @Nullable String[] names) throws Exception
                        <U> @Nullable U pick(java.util.List<? super @Nullable T> from, U... more)

                    static final class Sample.Closed

                    enum Sample.Kind
                        ONE

                    record Sample.Pair(int left, @Nullable String right)
                        Pair(int left, @Nullable String right)
                    """, Listing.of(api));
            assertEquals(List.of(), Rules.hiddenTypesInSignatures(api));
        }
    }

    @Test
    void aDifferenceNamesItsOwnerAndIgnoresOrder() {
        String recorded = "# Note\npackage p\nclass A\n    void one()\n    void two()\nclass B\n";
        assertEquals(
                List.of(),
                Listing.differences(recorded, "package p\nclass B\nclass A\n    void two()\n    void one()"));
        assertEquals(
                List.of("- A: void two()", "- package p: class B", "+ package p: final class B", "+ B: void two()"),
                Listing.differences(recorded, "package p\nclass A\n    void one()\nfinal class B\n    void two()"));
    }

    @Test
    void aHiddenTypeIsFoundAnywhereInASignature() throws IOException {
        try (Api api = moduleWith("""
                public interface Sample {
                    Seam FIELD = null;
                    Seam result();
                    void parameter(Seam[] seams);
                    void argument(List<? extends List<Seam>> seams);
                    <T extends Seam> void bound();
                    void thrown() throws Seam;
                    void packaged(Packaged.Inner inner);
                    class Child extends Seam {}
                    interface Marked extends Packaged {}
                    record Part(Seam seam) {}
                }
                interface Packaged { class Inner {} }
                """)) {
            assertEquals(
                    List.of(
                            "shown.Sample#FIELD names seams.Seam",
                            "shown.Sample#result() names seams.Seam",
                            "shown.Sample#parameter(seams.Seam[]) names seams.Seam",
                            "shown.Sample#argument(java.util.List<? extends java.util.List<seams.Seam>>) names seams.Seam",
                            "shown.Sample#<T>bound() names seams.Seam",
                            "shown.Sample#thrown() names seams.Seam",
                            "shown.Sample#packaged(shown.Packaged.Inner) names shown.Packaged.Inner",
                            "shown.Sample.Child names seams.Seam",
                            "shown.Sample.Marked names shown.Packaged",
                            "shown.Sample.Part names seams.Seam",
                            "shown.Sample.Part#Part(seams.Seam) names seams.Seam"),
                    Rules.hiddenTypesInSignatures(api));
        }
    }

    @Test
    void missingJavadocIsFoundUnlessItIsInherited() throws IOException {
        try (Api api = moduleWith("""
                /** Has it. */
                public class Sample implements Runnable {
                    public void run() {}
                    /** Has it. */
                    public void told() {}
                    /** */
                    protected void blank() {}
                    public enum Kind { ONE }
                    /**
                     * Has half.
                     * @param left the first
                     */
                    public record Pair(int left, int right) {}
                }
                """)) {
            assertEquals(
                    List.of(
                            "sample",
                            "shown",
                            "shown.Sample#Sample()",
                            "shown.Sample#blank()",
                            "shown.Sample.Kind",
                            "shown.Sample.Kind#ONE",
                            "shown.Sample.Pair#right"),
                    Rules.withoutJavadoc(api));
        }
    }

    @Test
    void aSignatureThatDoesNotCompileIsAnError() {
        var error = assertThrows(
                IllegalStateException.class, () -> moduleWith("public interface Sample { Absent get(); }"));
        assertTrue(error.getMessage().contains("Absent"), error::getMessage);
    }

    private Api moduleWith(String sample) throws IOException {
        write(
                "module-info",
                "module sample { requires static transitive org.jspecify; exports shown; exports seams to org.jspecify; }");
        write("seams/Seam", "package seams; public class Seam extends Exception {}");
        write(
                "shown/Sample",
                "package shown; import java.util.List; import org.jspecify.annotations.Nullable; import seams.Seam;\n"
                        + sample);
        return new Api(Map.of("sample", folder));
    }

    private void write(String name, String source) throws IOException {
        Path file = folder.resolve(name + ".java");
        Files.createDirectories(file.getParent());
        Files.writeString(file, source);
    }
}
