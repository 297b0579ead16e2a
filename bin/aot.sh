# shellcheck shell=sh
# Sourced by common.sh. It names the folder of the JVM's ahead-of-time caches for this JDK and this build of the library
# ($verba_cache), and fills it on first use. They halve the work of starting a JVM. Without them all still runs.

# shellcheck disable=SC2012 # Only the sizes and dates matter.
verba_cache=$(LC_ALL=C TZ=UTC0 ls -lnL "${verba_jdk:?}/lib/modules" "${verba_lib:?}"/*.jar "$verba_lib"/launcher/*.jar |
    cksum)
verba_cache=${verba_lib%/*}/aot/${verba_cache%% *}

# The user's parameters, JVM options and Slurm allocation are not meant for these runs.
verba_plain_java() {
    env -i PATH="$PATH" TMPDIR="${TMPDIR:-/tmp}" VERBA_HOME="$VERBA_HOME" VERBA_MCA_btl=self,shm,tcp \
        "$verba_jdk/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData \
        --enable-native-access=ALL-UNNAMED "$@"
}

# Takes the cache's name, then JVM options. It holds no machine code, since hosts that share it may differ in processor.
verba_assemble() {
    verba_name=$1
    shift
    verba_plain_java -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:AOTMode=create \
        -XX:AOTConfiguration="$verba_name.record" -XX:AOTCache="$verba_name.part" "$@" &&
        mv "$verba_name.part" "$verba_name.aot"
}

# Records a job in which the launcher compiles a source file, and rank 0 uses both shared memory and TCP.
verba_rehearse() {
    verba_main=dev.verba.api.rehearsal.Rehearsal
    verba_launcher="$verba_lib/launcher/*:${verba_library:?}"
    echo "void main(String[] args) { $verba_main.main(args); }" >Third.java
    verba_plain_java -XX:AOTMode=record -XX:AOTConfiguration=compiler.record -Dverba.library="$verba_library" \
        -cp "$verba_launcher" dev.verba.launcher.Mpiexec --timeout 120 \
        -n 1 -XX:AOTMode=record -XX:AOTConfiguration=rank.record -cp "$verba_library" "$verba_main" \
        : -n 1 "$verba_main" : -n 1 -Dmca.btl=self,tcp Third.java || return
    # A cache's classes are all loaded at once, so launches that compile nothing have one without the compiler.
    verba_assemble compiler -cp "$verba_launcher" &
    verba_plain_java -XX:AOTMode=record -XX:AOTConfiguration=launcher.record -Dverba.library="$verba_library" \
        -cp "$verba_launcher" dev.verba.launcher.Mpiexec --timeout 120 -n 2 "$verba_main" \
        : -n 1 -env VERBA_API mpijava -XX:AOTMode=record -XX:AOTConfiguration=mpj.record -cp "${verba_mpj:?}" "$verba_main" &&
        verba_assemble launcher -cp "$verba_launcher" && verba_assemble mpj -cp "$verba_mpj" &
    verba_assemble rank -cp "$verba_library"
    wait
}

# The folder appears whole. If the caches cannot be made it holds only the log, and nobody tries again.
verba_make_cache() (
    verba_scratch=$verba_cache.$$
    mkdir -p "$verba_scratch" 2>/dev/null || exit 0
    [ ! -t 2 ] || echo "verba: recording start-up caches; this happens once" >&2
    trap 'rm -rf "$verba_scratch"' EXIT
    trap 'exit 1' HUP INT TERM
    find "${verba_cache%/*}" -mindepth 1 -maxdepth 1 ! -newer "$verba_lib/launcher/verba-launcher.jar" \
        ! -path "$verba_scratch" -exec rm -rf {} +
    (cd "$verba_scratch" && verba_rehearse >log 2>&1)
    rm -f "$verba_scratch"/*.record "$verba_scratch"/*.part "$verba_scratch/Third.java"
    [ -d "$verba_cache" ] || mv "$verba_scratch" "$verba_cache"
)

[ -d "$verba_cache" ] || verba_make_cache </dev/null
