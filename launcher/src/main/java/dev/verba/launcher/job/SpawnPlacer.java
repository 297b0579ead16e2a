package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.launcher.site.LaunchSite;
import java.util.List;
import java.util.Map;

/** Chooses the hosts of spawned ranks. */
public interface SpawnPlacer {
    /**
     * Throws a {@code ProgramException} if the hints cannot be followed.
     *
     * @param root the host of the rank that asks
     * @param running how many ranks each host has now
     */
    Placement place(List<SpawnRequest.App> apps, LaunchSite root, Map<LaunchSite, Integer> running);
}
