package dev.verba.launcher.remote;

import dev.verba.launcher.hosts.CpuList;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.program.Programs;
import dev.verba.launcher.site.Binding;
import dev.verba.launcher.site.Launch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Launch} as the fields of a message. No shell sees them, so every word arrives as it is. */
final class LaunchFields {
    private LaunchFields() {}

    static AgentMessage write(Launch launch, AgentMessage message) {
        List<List<String>> program = Programs.pack(launch.program());
        message.with(program.size());
        program.forEach(message::with);
        message.with(launch.variables().size());
        launch.variables().forEach((name, value) -> message.with(name).with(value));
        message.with(launch.rank())
                .with(launch.folder().toString())
                .with(launch.indexOnHost())
                .with(launch.ranksOnHost())
                .with(launch.othersOnHost());
        return write(launch.binding(), message).with(launch.readsInput());
    }

    private static AgentMessage write(Binding binding, AgentMessage message) {
        message.with(binding.cpus().size());
        binding.cpus()
                .forEach(list -> message.with(list.text()).with(list.numbers().name()));
        Binding.Spread spread = binding.spread();
        Unit numberedBy = spread.numberedBy();
        return message.with(binding.unit().name())
                .with(binding.unitsPerRank())
                .with(spread.over().name())
                .with(spread.unitsEach())
                .with(spread.ranksAtOnce())
                .with(numberedBy == null ? "" : numberedBy.name())
                .with(binding.overload().name())
                .with(binding.reported());
    }

    private static Binding binding(AgentMessage message) {
        List<CpuList> cpus = new ArrayList<>();
        for (int left = message.number(); left > 0; left--) {
            cpus.add(new CpuList(message.text(), CpuList.Numbers.valueOf(message.text())));
        }
        return new Binding(
                Unit.valueOf(message.text()),
                message.number(),
                new Binding.Spread(
                        Unit.valueOf(message.text()), message.number(), message.number(), unitIfAny(message.text())),
                cpus,
                Binding.Overload.valueOf(message.text()),
                message.flag());
    }

    private static @Nullable Unit unitIfAny(String name) {
        return name.isEmpty() ? null : Unit.valueOf(name);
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
                message.number(),
                binding(message),
                message.flag());
    }
}
