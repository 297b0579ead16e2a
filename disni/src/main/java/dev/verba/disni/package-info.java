/**
 * DiSNI's provider, on the verbs binding. Uses that binding, DiSNI's API and SLF4J, and knows nothing of MPI.
 *
 * <p>DiSNI has no way to plug a provider in, so four empty classes in its packages, each extending one of this package,
 * take the place of its own. Programs use none of this package but {@link dev.verba.disni.VerbaDisni}.
 *
 * <p>Any thread may call anything. Each call into C holds a lock that releasing its object needs too, and checks under
 * that lock that the object is open. No lock is held while waiting for an event.
 */
@NullMarked
package dev.verba.disni;

import org.jspecify.annotations.NullMarked;
