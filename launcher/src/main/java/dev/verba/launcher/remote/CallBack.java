package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.site.OwnGroup;
import java.io.File;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A remote shell by a command that passes on neither input nor output, as PBS's do. The shell calls back, and that socket
 * stands for the command's streams. The two ends know each other by words in a file that only the user can read.
 */
final class CallBack extends Process {
    static final String REMEDY =
            "Under PBS the other nodes need bash, the same home folder, and a way to call this one."
                    + " Otherwise use --mca plm ssh.";

    private static final int LOOK_MILLIS = 250;
    private static final int GREETING_MILLIS = 5000;

    private final String greeting = JobIdentity.random().secretHex();
    private final String answer = JobIdentity.random().secretHex();
    private final ServerSocket listener;
    private final Process command;
    private @Nullable Socket line;

    /** {@code words} run what follows them on the host. */
    CallBack(List<String> words, Host host, Map<String, String> environment) throws IOException {
        Path home = Path.of(environment.getOrDefault("HOME", ""));
        Path script =
                Files.createTempFile((Files.isWritable(home) ? home : Path.of("")).toAbsolutePath(), ".verba-", ".sh");
        script.toFile().deleteOnExit();
        InetAddress address = addressTowards(host);
        listener = new ServerSocket(0, 0, address);
        listener.setSoTimeout(LOOK_MILLIS);
        Files.writeString(script, """
            rm -f -- "$0"
            exec 3<>/dev/tcp/%s/%d || exit
            echo %s >&3
            read -r answer <&3 && [ "$answer" = %s ] && exec /bin/sh <&3 >&3 3>&-
            """.formatted(address.getHostAddress(), listener.getLocalPort(), greeting, answer));
        List<String> all = new ArrayList<>(words);
        all.addAll(List.of("/bin/bash", script.toString()));
        command = new ProcessBuilder(OwnGroup.command(all))
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** To connect a datagram socket sends nothing, but picks the route. */
    private static InetAddress addressTowards(Host host) throws IOException {
        InetSocketAddress target = new InetSocketAddress(host.name(), 9);
        if (target.isUnresolved()) {
            return InetAddress.getLocalHost();
        }
        try (DatagramSocket probe = new DatagramSocket()) {
            probe.connect(target);
            return probe.getLocalAddress();
        }
    }

    /** Waits for the call. It throws if the command ends first. */
    private synchronized Socket line() throws IOException {
        try (listener) {
            while (line == null) {
                if (!command.isAlive()) {
                    throw new IOException("no call came");
                }
                line = nextCaller();
            }
            return line;
        }
    }

    private @Nullable Socket nextCaller() throws IOException {
        Socket caller;
        try {
            caller = listener.accept();
        } catch (SocketTimeoutException _) {
            return null;
        }
        try {
            byte[] expected = (greeting + "\n").getBytes(US_ASCII);
            caller.setSoTimeout(GREETING_MILLIS);
            if (MessageDigest.isEqual(expected, caller.getInputStream().readNBytes(expected.length))) {
                caller.setSoTimeout(0);
                caller.setTcpNoDelay(true);
                caller.getOutputStream().write((answer + "\n").getBytes(US_ASCII));
                return caller;
            }
        } catch (IOException _) {
            // A stranger, who is dropped like one with the wrong words.
        }
        caller.close();
        return null;
    }

    @Override
    public OutputStream getOutputStream() {
        try {
            Socket socket = line();
            return new FilterOutputStream(socket.getOutputStream()) {
                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    out.write(bytes, offset, length);
                }

                @Override
                public void close() throws IOException {
                    socket.shutdownOutput();
                }
            };
        } catch (IOException _) {
            return OutputStream.nullOutputStream(); // The input then ends at once, and the command's status tells why.
        }
    }

    @Override
    public InputStream getInputStream() {
        try {
            return line().getInputStream();
        } catch (IOException _) {
            return InputStream.nullInputStream();
        }
    }

    @Override
    public InputStream getErrorStream() {
        return command.getErrorStream();
    }

    @Override
    public int waitFor() throws InterruptedException {
        return command.waitFor();
    }

    @Override
    public boolean waitFor(long timeout, TimeUnit unit) throws InterruptedException {
        return command.waitFor(timeout, unit);
    }

    @Override
    public int exitValue() {
        return command.exitValue();
    }

    @Override
    public void destroy() {
        command.destroy();
    }

    @Override
    public ProcessHandle toHandle() {
        return command.toHandle();
    }
}
