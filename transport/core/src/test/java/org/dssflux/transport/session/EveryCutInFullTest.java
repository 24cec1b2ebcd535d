package org.dssflux.transport.session;

import org.junit.jupiter.api.Tag;

@Tag("long")
class EveryCutInFullTest extends EveryCutTest {
    @Override
    int step() {
        return 1;
    }
}
