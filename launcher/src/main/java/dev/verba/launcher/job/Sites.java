package dev.verba.launcher.job;

import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.SlurmAllocation;
import dev.verba.launcher.hosts.ThisHost;
import dev.verba.launcher.remote.RemoteSites;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.LocalSite;
import dev.verba.launcher.site.SignalRules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The hosts that a job has turned to: always this one, and others from their first mention on. Safe for any thread. */
public final class Sites {
    /** A host that takes no orders for so long is not waited for. */
    private static final int SIGNAL_SECONDS = 2;

    /** A rank that this process starts costs it four threads. */
    private static final int MAX_OWN_RANKS = 16;

    private final ThisHost thisHost;
    private final Params params;
    private final SignalRules rules;
    private final SignalForwarder signals = new SignalForwarder(this);
    private final LocalSite here;
    private final Map<String, LaunchSite> others = new LinkedHashMap<>();
    private @Nullable RemoteSites remote;

    public Sites(ThisHost thisHost, Params params) throws IOException {
        this.thisHost = thisHost;
        this.params = params;
        this.rules = SignalRules.of(params);
        this.here = new LocalSite(thisHost.name(), rules, null);
    }

    public LocalSite here() {
        return here;
    }

    /** {@return the host's site, to which a login may still be under way} */
    public synchronized LaunchSite at(Host host) {
        if (thisHost.is(host) && !(SlurmAllocation.surrounds(System.getenv()) && remote().needsStepAt(host))) {
            return here;
        }
        return others.computeIfAbsent(host.key(), _ -> remote().open(host));
    }

    /**
     * {@return what starts that many of a world's ranks at the site} Many ranks on this host get an agent too, if the job
     * has to wait for other hosts' agents anyway.
     */
    synchronized LaunchSite starter(LaunchSite site, int ranks) {
        return site.equals(here) && ranks > MAX_OWN_RANKS && !others.isEmpty()
                ? others.computeIfAbsent("", _ -> remote().openHere(here.name()))
                : site;
    }

    private RemoteSites remote() {
        if (remote == null) {
            remote = new RemoteSites(params, rules, signals::forward);
        }
        return remote;
    }

    /** Says that the hosts named so far are all for now, so that a login which they share can begin. */
    public synchronized void logIn() {
        if (remote != null) {
            remote.logIn();
        }
    }

    synchronized boolean areAllHere() {
        return others.isEmpty();
    }

    /** From now on, the launcher's signals go to the ranks. */
    void forwardSignals() {
        rules.handleAll(signals);
    }

    /** Returns once the signal is on its way to every rank. */
    void signal(String signal) {
        Semaphore sent = new Semaphore(0);
        List<LaunchSite> sites = all();
        sites.forEach(site -> site.signal(signal, sent));
        try {
            var _ = sent.tryAcquire(sites.size(), SIGNAL_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void release(String jobId) throws IOException {
        for (LaunchSite site : all()) {
            site.release(jobId);
        }
    }

    /** Ends the ranks and removes the files, on all hosts at once. */
    public void endAll(boolean failed) throws InterruptedException {
        for (LaunchSite site : all()) {
            site.end(failed);
        }
        for (LaunchSite site : all().reversed()) {
            site.awaitEnd();
        }
    }

    /** Passes on the last output. {@return a message for each host that was lost without the job's knowing} */
    public List<String> close() throws InterruptedException {
        List<String> losses = new ArrayList<>();
        for (LaunchSite site : all()) {
            String loss = site.close();
            if (loss != null) {
                losses.add(loss);
            }
        }
        return losses;
    }

    private synchronized List<LaunchSite> all() {
        List<LaunchSite> all = new ArrayList<>(others.values());
        all.add(here);
        return all;
    }
}
