package org.dssflux.transport.session;

import org.jspecify.annotations.Nullable;

/** Some bytes of an account, held for one purpose by one owner, who calls these methods from one thread at a time. */
final class Claim {
    /** What a claim waits for. {@code number} rises with time. */
    record Wish(long more, Use use, long number) {}

    final Account account;
    final Runnable onGranted;

    /** While this is set the budget may change the fields below, under its lock. */
    volatile @Nullable Wish wish;

    long held;

    /** The direction in which it goes beyond the budget, where its bytes are not counted. */
    @Nullable
    Use overdraft;

    Claim(Account account, Runnable onGranted) {
        this.account = account;
        this.onGranted = onGranted;
    }

    boolean isWaiting() {
        return wish != null;
    }

    /** Raises the claim to {@code bytes} if they fit in the budget. */
    boolean tryRaise(long bytes, Use use) {
        stopWaiting();
        if (overdraft != null || bytes <= held) {
            return true;
        }
        boolean taken = account.budget.tryTake(account, bytes - held, use);
        held = taken ? bytes : held;
        return taken;
    }

    /** As {@link #tryRaise}, for a message, which may be the one that goes beyond the budget. */
    boolean tryRaiseOrOverdraw(long bytes, Use use) {
        return tryRaise(bytes, use) || account.budget.tryOverdraw(this, use);
    }

    /** As {@link #tryRaiseOrOverdraw}, but if refused it waits in line, and the owner is told when to ask again. */
    boolean raiseOrWait(long bytes, Use use) {
        Wish waitingFor = wish;
        if (waitingFor != null && waitingFor.use() == use && waitingFor.more() == bytes - held) {
            return false;
        }
        if (tryRaiseOrOverdraw(bytes, use)) {
            return true;
        }
        account.budget.await(this, bytes - held, use);
        return false;
    }

    /** Makes it just {@code bytes}, which exist whether there is room or not. An overdraft stays one. */
    void set(long bytes) {
        stopWaiting();
        long change = bytes - held;
        if (overdraft == null && change != 0) {
            held = bytes;
            account.budget.change(account, change);
        }
    }

    /** Gives everything back. The claim can be used again. */
    void release() {
        set(0);
        if (overdraft != null) {
            account.budget.endOverdraft(this);
        }
    }

    private void stopWaiting() {
        if (wish != null) {
            account.budget.withdraw(this);
        }
    }
}
