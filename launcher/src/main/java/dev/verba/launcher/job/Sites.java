package dev.verba.launcher.job;

import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.ThisHost;
import dev.verba.launcher.remote.Login;
import dev.verba.launcher.remote.RemoteSite;
import dev.verba.launcher.remote.UnreachableException;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.LocalSite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The hosts that a job has turned to: always this one, and others from their first mention on. */
public final class Sites {
    private final ThisHost thisHost;
    private final Params params;
    private final LocalSite here;
    private final Map<String, LaunchSite> others = new LinkedHashMap<>();

    public Sites(ThisHost thisHost, Params params) throws IOException {
        this.thisHost = thisHost;
        this.params = params;
        this.here = new LocalSite(thisHost.name(), null);
    }

    public LocalSite here() {
        return here;
    }

    /** {@return the host's site, to which a login may still be under way} */
    public LaunchSite at(Host host) {
        LaunchSite site = thisHost.is(host) ? here : others.get(host.key());
        if (site == null) {
            try {
                site = RemoteSite.open(host, new Login(params, System.getenv()));
            } catch (IOException e) {
                throw new UnreachableException("Cannot start ranks on " + host.name() + ": " + e.getMessage());
            }
            others.put(host.key(), site);
        }
        return site;
    }

    boolean areAllHere() {
        return others.isEmpty();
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

    /** {@return a message for each host that was lost without the job's knowing} */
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

    private List<LaunchSite> all() {
        List<LaunchSite> all = new ArrayList<>(others.values());
        all.add(here);
        return all;
    }
}
