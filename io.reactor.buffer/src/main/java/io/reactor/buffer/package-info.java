/**
 * Buffers and their allocators. A method that makes a buffer gives it to the caller, to hand on or release. One that is
 * given a buffer only borrows it, unless it says that it takes it over.
 */
package io.reactor.buffer;
