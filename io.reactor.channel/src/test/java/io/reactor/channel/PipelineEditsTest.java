package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.testing.EmbeddedChannel;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineEditsTest extends PipelineFixture {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyEditShowsAtOnceAndKeepsItsPlaceAmongWrites(boolean onLoop) {
        Runnable edits = () -> {
            var first = new Stamp("a");
            pipeline.addLast("c", new Stamp("c")).addFirst("a", first);
            channel.write("1");
            pipeline.addBefore("c", "b", new Stamp("b")).addAfter("c", "d", new Stamp("d"));
            channel.write("2");
            pipeline.replace("c", "c", new Stamp("C")).remove(first).remove("d");
            channel.write("3");
            assertEquals(List.of("b", "c"), pipeline.names());
        };
        if (onLoop) {
            edits.run();
        } else {
            onAnotherThread(edits);
        }
        assertSent("1ca", "2dcba", "3Cb");
        embedded.writeInbound("4");
        assertReceived("4bC");
    }

    @Test
    void aContextIsAPlaceToWriteAndFireFrom() {
        var middle = new Stamp("b");
        pipeline.addLast(new Stamp("a"), middle, new Stamp("c"));
        ChannelHandlerContext place = pipeline.context(middle);
        assertSame(middle.context, place);
        assertSame(place, pipeline.context(place.name()));
        place.write("1");
        place.fireChannelRead("2");
        assertSent("1a");
        assertReceived("2c");
        pipeline.remove(middle);
        assertNull(pipeline.context(middle));
        assertNull(pipeline.context(place.name()));
    }

    @Test
    void aContextWorksBeforeTheLoopHasMadeTheEdit() {
        var middle = new Stamp("b");
        pipeline.addLast("a", new Stamp("a")).addLast(new Stamp("c"));
        onAnotherThread(() -> pipeline.addAfter("a", "b", middle));
        pipeline.context(middle).fireChannelRead("1");
        assertReceived("1c");
    }

    @Test
    void aHandlerOnAnExecutorIsFoundAsItself() {
        var staged = new Stamp("a");
        pipeline.addLast("a", ChannelHandler.onExecutor(channel.eventLoop(), staged));
        assertSame(staged, pipeline.get("a"));
        assertEquals("a", pipeline.context(staged).name());
    }

    @Test
    void handlersAreFoundByNameAndType() {
        var first = new Stamp("a");
        pipeline.addLast("Stamp#0", new Stamp("c")).addFirst(first, new Stamp("b"));
        assertEquals(3, pipeline.names().stream().distinct().count());
        assertSame(first, pipeline.get(Stamp.class));
        assertSame(first, pipeline.get(first.context.name()));
        assertNull(pipeline.get("absent"));
        assertNull(pipeline.get(Batcher.class));
        embedded.writeInbound("");
        assertReceived("abc");
    }

    @Test
    void aRefusedEditChangesNothing() {
        var spare = new Stamp("s");
        pipeline.addLast("a", new Stamp("a")).addLast("b", new Stamp("b"));
        assertThrows(IllegalArgumentException.class, () -> pipeline.addLast("a", spare));
        assertThrows(IllegalArgumentException.class, () -> pipeline.replace("b", "a", spare));
        assertThrows(NoSuchElementException.class, () -> pipeline.addAfter("absent", "s", spare));
        assertThrows(NoSuchElementException.class, () -> pipeline.remove(spare));
        assertEquals(List.of("a", "b", "s"), pipeline.addLast("s", spare).names());
    }

    @Test
    void aHandlerMayReplaceItselfInMidMessage() {
        pipeline.addLast("switch", ChannelHandler.onRead((ctx, message) -> {
            ctx.pipeline().replace("switch", "new", new Stamp("n"));
            ctx.fireChannelRead(message);
            ctx.write("ok");
        }));
        embedded.writeInbound("1", "2");
        assertReceived("1n", "2n");
        assertSent("ok");
    }

    @Test
    void aHandlerMayAddOthersAndLeaveWhileBeingAdded() {
        pipeline.addLast(new ChannelHandler() {
            @Override
            public void handlerAdded(ChannelHandlerContext ctx) {
                ctx.pipeline().addLast("a", new Stamp("a")).remove(this);
            }
        });
        pipeline.addLast("b", new Stamp("b"));
        embedded.writeInbound("1");
        assertReceived("1ab");
        assertEquals(List.of("a", "b"), pipeline.names());
    }

    @Test
    void aRemovedContextKeepsItsPlaceWhenItsNeighboursChange() {
        var removed = new Stamp("x");
        pipeline.addLast("a", new Stamp("a")).addLast(removed).addLast("b", new Stamp("b"));
        pipeline.remove(removed).replace("a", "A", new Stamp("A")).replace("b", "B", new Stamp("B"));
        removed.context.write("1");
        removed.context.fireChannelRead("2");
        pipeline.remove("A");
        removed.context.write("3");
        removed.context.fireChannelRead("4");
        assertSent("1A", "3");
        assertReceived("2B", "4B");
    }

    @Test
    void editsFromManyThreadsAllTakeEffect() {
        var editors = IntStream.range(0, 4)
                .mapToObj(id -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 200; i++) {
                                var passing = new Stamp("?");
                                pipeline.addFirst(passing).remove(passing);
                            }
                            pipeline.addLast("" + id, new Stamp("" + id));
                        },
                        Thread::startVirtualThread))
                .toList();
        while (!editors.stream().allMatch(CompletableFuture::isDone)) {
            pipeline.addLast("mine", new Stamp("!")).remove("mine");
        }
        editors.forEach(CompletableFuture::join);
        embedded.writeInbound("");
        assertEquals(4, pipeline.names().size());
        assertReceived(String.join("", pipeline.names()));
    }

    @Test
    void editsDoNothingOnceClosed() {
        pipeline.addLast("a", new Stamp("a"));
        channel.close();
        embedded.runPendingTasks();
        var late = new Stamp("b");
        assertEquals(List.of(), pipeline.remove("a").addLast(late).names());
        assertNull(late.context);
    }

    @Test
    void onlyHandlersWithoutStateOrThatSaySoAreShared() {
        var typed = new TypedHandler<String>(String.class) {
            @Override
            protected void messageReceived(ChannelHandlerContext ctx, String message) {}
        };
        var declared = new Stamp("a") {
            @Override
            public boolean isSharable() {
                return true;
            }
        };
        for (var handler : List.of(errorTaker(), typed, declared, ChannelHandler.onRead((_, _) -> {}))) {
            pipeline.addLast(handler, handler);
        }
        assertEquals(8, pipeline.names().size());

        var inheritsState = new Stamp("b") {};
        pipeline.addLast(inheritsState).remove(inheritsState);
        var refusal = assertThrows(IllegalArgumentException.class, () -> new EmbeddedChannel(inheritsState));
        assertTrue(refusal.getMessage().contains("isSharable"), refusal.getMessage());
    }
}
