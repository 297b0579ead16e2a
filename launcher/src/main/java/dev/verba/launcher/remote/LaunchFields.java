package dev.verba.launcher.remote;

import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.program.Programs;
import dev.verba.launcher.site.Binding;
import dev.verba.launcher.site.Launch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link Launch} as the fields of a message. No shell sees them, so every word arrives as it is. */
final class LaunchFields {
    private LaunchFields() {}

    static AgentMessage write(Launch launch, AgentMessage message) {
        List<List<String>> program = Programs.pack(launch.program());
        message.with(program.size());
        program.forEach(message::with);
        message.with(launch.variables().size());
        launch.variables().forEach((name, value) -> message.with(name).with(value));
        return message.with(launch.rank())
                .with(launch.folder().toString())
                .with(launch.indexOnHost())
                .with(launch.ranksOnHost())
                .with(launch.binding().unit().name())
                .with(launch.binding().unitsPerRank())
                .with(launch.binding().reported())
                .with(launch.readsInput());
    }

    static Launch read(AgentMessage message) {
        List<List<String>> program = new ArrayList<>();
        for (int left = message.number(); left > 0; left--) {
            program.add(message.texts());
        }
        Map<String, String> variables = new HashMap<>();
        for (int left = message.number(); left > 0; left--) {
            variables.put(message.text(), message.text());
        }
        return new Launch(
                message.number(),
                Programs.unpack(program),
                Path.of(message.text()),
                variables,
                message.number(),
                message.number(),
                new Binding(Unit.valueOf(message.text()), message.number(), message.flag()),
                message.flag());
    }
}
