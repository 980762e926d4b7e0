/**
 * Futures, serial executors, attributes, and the rule of ownership that all messages follow: see
 * {@link io.reactor.base.ReferenceCounted}.
 */
package io.reactor.base;
