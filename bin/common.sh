# shellcheck shell=sh
# Sourced by the commands beside it, with $verba_script set to their own real path. It finds the JDK ($verba_jdk) and
# the library ($verba_library), and in a checkout builds the library if it is missing or stale.
# Every name starts with verba_, since assigning to one of the user's variables would change it for the ranks.

VERBA_HOME=${verba_script:?}
VERBA_HOME=${VERBA_HOME%/*/*}
export VERBA_HOME
verba_jdk=$("$VERBA_HOME/bin/find-jdk") || exit

verba_fail() {
    printf 'verba: %s\n' "$1" >&2
    exit 1
}

# The build empties $verba_lib and copies the launcher's jar there last, so that jar dates a complete library.
# Folders are compared too: that is how a deleted file shows.
verba_is_stale() {
    verba_stamp=$verba_lib/launcher/verba-launcher.jar
    [ -f "$verba_stamp" ] || return 0
    set -- "$VERBA_HOME/pom.xml"
    for verba_module in "$VERBA_HOME"/datatype "$VERBA_HOME"/progress-engine "$VERBA_HOME"/transport-* \
        "$VERBA_HOME"/disni "$VERBA_HOME"/api "$VERBA_HOME"/tools "$VERBA_HOME"/bundle "$VERBA_HOME"/mpj \
        "$VERBA_HOME"/launcher; do
        set -- "$@" "$verba_module/pom.xml"
        for verba_sources in "$verba_module"/src/*; do
            case ${verba_sources##*/} in
                test | '*') ;;
                *) set -- "$@" "$verba_sources" ;;
            esac
        done
    done
    [ -n "$(find "$@" -newer "$verba_stamp" -print -quit)" ]
}

# Builds the library if it is still stale once other commands' builds are over.
verba_build() (
    cd "$VERBA_HOME" || exit
    if { mkdir -p target && true >>target/build.lock; } 2>/dev/null; then
        exec 9>>target/build.lock
        ! command -v flock >/dev/null || flock 9 || exit
    elif verba_is_stale; then
        verba_fail "the library in $VERBA_HOME needs building, but you cannot write there."
    else
        exit 0
    fi
    if verba_is_stale; then
        command -v mvn >/dev/null || verba_fail "building the library needs Maven: apt install maven"
        echo "verba: building the library in $VERBA_HOME" >&2
        touch target/building
        if ! JAVA_HOME=$verba_jdk mvn -B -q -pl launcher -am -Dmaven.test.skip=true package >target/build.log 2>&1 9>&-; then
            cat target/build.log >&2
            verba_fail "the build failed."
        fi
        touch -r target/building "$verba_stamp" # a file saved during the build may have missed it
    fi
    rm -f target/building
)

if [ -f "$VERBA_HOME/pom.xml" ]; then
    verba_lib=$VERBA_HOME/launcher/target/lib
    if verba_is_stale || [ -e "$VERBA_HOME/target/building" ]; then
        verba_build </dev/null || exit
    fi
else
    verba_lib=$VERBA_HOME/lib
fi

# Ours come first, so that finding one of our classes opens no other jar.
verba_library=
for verba_jar in "$verba_lib"/*.jar; do
    [ -f "$verba_jar" ] || verba_fail "there is no library in $verba_lib."
    case ${verba_jar##*/} in
        verba-*) verba_library=$verba_jar${verba_library:+:}$verba_library ;;
        *) verba_library=$verba_library${verba_library:+:}$verba_jar ;;
    esac
done

# The whole library again, with the mpiJava API.
verba_mpj=$VERBA_HOME/mpj/lib/mpj.jar

verba_cache=
if [ "${VERBA_AOT:-on}" != off ]; then
    # shellcheck source=bin/aot.sh
    . "$VERBA_HOME/bin/aot.sh"
fi

# Replaces this shell with a JVM that runs one of the launcher's classes and is set up to start fast.
# $verba_plugins is more for its class path, and $verba_aot names its cache.
verba_plugins=
verba_aot=launcher.aot
verba_exec() {
    case "${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
        *+Use*GC*) ;;
        *) set -- -XX:+UseSerialGC "$@" ;;
    esac
    if [ -n "$verba_cache" ] && [ -f "$verba_cache/$verba_aot" ] &&
        [ -z "${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-}" ]; then
        set -- -XX:AOTCache="$verba_cache/$verba_aot" '-Xlog:aot*=off,cds*=off' "$@"
    fi
    exec "$verba_jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m --enable-native-access=ALL-UNNAMED \
        -Dverba.library="$verba_library" -Dverba.cache="$verba_cache" \
        -cp "$verba_lib/launcher/*:$verba_library${verba_plugins:+:}$verba_plugins" "$@"
}
