/** The part of MPJ Express's buffers that {@code Pack} and {@code Unpack} need. It uses nothing else. */
package mpjbuf;
