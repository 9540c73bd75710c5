package io.quorate.log;

import io.quorate.raft.store.StoreException;

/** Something that was stored is gone or changed, so the node has broken its promises to the quorum. */
final class DamageException extends StoreException {
    private static final long serialVersionUID = 1L;

    private final String finding;

    DamageException(String finding) {
        super(finding + ". A controller whose --voters names others repairs itself when it is started again."
                + " A quorum of one has no other copy, and must be restored from a backup.");
        this.finding = finding;
    }

    String finding() {
        return finding;
    }
}
