package dev.verba.launcher.remote;

import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.OwnGroup;
import dev.verba.launcher.site.SignalRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Gets agents on hosts: with a login for each, or in Slurm with one step for all that are named before any is needed. */
public final class RemoteSites {
    private final Login login;
    private final SlurmStep step;
    private final SignalRules rules;
    private final BiConsumer<String, LaunchSite> onSignal;
    private final Map<Integer, AgentLine> stepByGpus = new HashMap<>();
    private final List<RemoteSite> waiting = new ArrayList<>();

    /** {@code onSignal} hears of the signals that agents get, and from which. */
    public RemoteSites(Params params, SignalRules rules, BiConsumer<String, LaunchSite> onSignal) {
        this.login = new Login(params, System.getenv());
        this.step = new SlurmStep(params, System.getenv());
        this.rules = rules;
        this.onSignal = onSignal;
    }

    /** Does not wait. */
    public RemoteSite open(Host host) {
        if (!login.usesSrun()) {
            return alone(host.name(), _ -> login.start(host));
        }
        step.requireSrun(host);
        RemoteShell.requirePlain(host, "srun");
        int gpus = step.gpusToAskFor(host);
        while (true) {
            AgentLine line = stepByGpus.computeIfAbsent(gpus, _ -> new AgentLine(nodes -> step.start(nodes, gpus)));
            RemoteSite site = new RemoteSite(host.name(), line, host.name(), login.silenceSeconds(), onSignal);
            if (site.join(rules)) {
                waiting.add(site);
                return site;
            }
            stepByGpus.remove(gpus);
        }
    }

    /** {@return an agent on the launcher's own host, which has this name} */
    public RemoteSite openHere(String name) {
        ProcessBuilder shell = new ProcessBuilder(OwnGroup.command(List.of("/bin/sh")));
        return alone(
                name,
                _ -> new LoginProcess(shell.start(), "its agent", Login.script(System.getenv(), _ -> false), _ -> ""));
    }

    private RemoteSite alone(String name, AgentLine.Starter starter) {
        RemoteSite site =
                new RemoteSite(name, new AgentLine(starter), AgentLine.SOLE, login.silenceSeconds(), onSignal);
        site.join(rules);
        site.logIn();
        return site;
    }

    /** {@return whether ranks on the launcher's own host get the job's GPUs only in a step} */
    public boolean needsStepAt(Host here) {
        return login.usesSrun() && step.hasGpusOutOfReach(here);
    }

    /** Begins the steps that would otherwise wait for their first use. */
    public void logIn() {
        waiting.forEach(RemoteSite::logIn);
        waiting.clear();
    }
}
