package mpi;

import java.util.List;

/** The hints of a communicator. They are promises by the program; matching is as fast without them. */
final class CommHints {
    static final Hints DEFAULTS = Hints.defaults(List.of(
            Hint.flag("mpi_assert_no_any_tag", false),
            Hint.flag("mpi_assert_no_any_source", false),
            Hint.flag("mpi_assert_exact_length", false),
            Hint.flag("mpi_assert_allow_overtaking", false),
            Hint.flag("mpi_assert_strict_persistent_collective_ordering", false),
            Hint.ASSERTED_KINDS));

    private CommHints() {}
}
