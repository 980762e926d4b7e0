# Sourced by ./run, ./test and ./bench, with $root set to the top of the project.

java_major() {
    sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null
}

# Exports JAVA_HOME as a JDK 25, or else any newer one.
find_jdk() {
    local on_path candidate major newer=
    on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
    for candidate in "${JAVA_HOME:-}" "$on_path" "$(dirname "${JAVA_HOME:-/}")"/* "$(dirname "${on_path:-/}")"/* \
        /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
        {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
        [ -x "$candidate/bin/javac" ] || continue
        major=$(java_major "$candidate") || continue
        if [ "${major:-0}" -eq 25 ]; then
            export JAVA_HOME=$candidate
            return
        elif [ "${major:-0}" -gt 25 ]; then
            newer=${newer:-$candidate}
        fi
    done
    if [ -z "$newer" ]; then
        echo "io.reactor needs JDK 25 and found none. Install one (apt install openjdk-25-jdk," >&2
        echo "brew install openjdk@25 or sdk install java 25-tem), or point JAVA_HOME at one." >&2
        exit 1
    fi
    export JAVA_HOME=$newer
}

maven() {
    if ! command -v mvn >/dev/null; then
        echo "io.reactor needs Maven 3.8 or later. Install it (apt install maven or brew install maven)." >&2
        exit 1
    fi
    (cd "$root" && mvn --batch-mode --no-transfer-progress "$@")
}

# Builds a module without checks, unless nothing changed since its last build. Its JARs end up in target/quick/lib.
build_if_stale() {
    local stamp=$root/$1/target/quick/built
    if [ -e "$stamp" ] &&
        [ -z "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$stamp" -print -quit)" ]; then
        return
    fi
    echo "Building $1..." >&2
    rm -rf "$root/$1/target/quick/lib"
    maven --quiet -Dquick -Dmaven.test.skip --projects "$1" --also-make package >&2
    touch "$stamp"
}

find_jdk
