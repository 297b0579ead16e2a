package dev.verba.tools.check;

import mpi.MPI;
import mpi.tool.Inspector;
import mpi.tool.ToolContext;

/** The parts of the tool on one rank, and the way of each note to its part. */
final class Accounts {
    final int rank;
    final Inspector inspector;
    final Ledger ledger = new Ledger();
    final Waits waits = new Waits(ledger);
    final Leftovers leftovers = new Leftovers();
    final Mailbox mailbox;
    final Findings findings;
    final Scopes scopes;
    final Traffic traffic;
    final Meetings meetings;
    final Claims claims;

    private final Chair chair;
    private final Detective detective;
    private final Lookout lookout;

    Accounts(ToolContext context) {
        rank = context.rank();
        inspector = context.inspector();
        mailbox = new Mailbox(context.world(), this::read);
        findings = new Findings(mailbox, text -> context.abort(MPI.ERR_OTHER, text));
        scopes = new Scopes(ledger, inspector);
        traffic = new Traffic(ledger, mailbox, findings, rank);
        meetings = new Meetings(ledger, mailbox);
        claims = new Claims(findings, rank);
        chair = new Chair(mailbox, findings);
        detective = new Detective(mailbox, findings, inspector);
        lookout = new Lookout(ledger, waits, traffic, scopes, mailbox, inspector);
    }

    /** Does what depends on the time. */
    void patrol(long nowNanos) {
        traffic.releaseOverdue(nowNanos);
        meetings.releaseOverdue(nowNanos);
        chair.reportOverdue(nowNanos);
        lookout.look(nowNanos);
        detective.investigate(nowNanos);
        findings.stopIfFailed();
    }

    /** Sends what has been posted. It does not return if the rank has found an error, so the program cannot go on. */
    void checkpoint() {
        mailbox.send();
        traffic.settle();
        findings.stopIfFailed();
    }

    private void read(Note note, int sender) {
        switch (note) {
            case Note.Sent sent -> traffic.read(sent, sender);
            case Note.Withdrawn withdrawn -> traffic.read(withdrawn, sender);
            case Note.Arrived arrived -> chair.read(arrived, sender);
            case Note.Agreed agreed -> meetings.read(agreed);
            case Standstill standstill -> detective.consider(standstill, sender);
            case Note.Query query -> lookout.read(query);
            case Note.Answer answer -> detective.consider(answer, sender);
            case Note.Failure failure -> findings.report(failure.text());
            case Note.Warning warning -> findings.collect(warning, sender);
            case Note.Understood understood -> findings.collect(understood);
        }
    }
}
