package org.dssflux.codec.datatype;

/** What Open MPI's engine knows of a primitive. Only the dump uses it: it cannot tell long from int64_t. */
enum Kind {
    INT1(4, 1),
    INT2(5, 2),
    INT4(6, 4),
    INT8(7, 8),
    UINT1(9, 1),
    UINT2(10, 2),
    UINT4(11, 4),
    UINT8(12, 8),
    FLOAT4(15, 4),
    FLOAT8(16, 8),
    FLOAT16(18, 16),
    FLOAT_COMPLEX(19, 8),
    DOUBLE_COMPLEX(20, 16),
    LONG_DOUBLE_COMPLEX(21, 32),
    BOOL(22, 1),
    WCHAR(23, 4);

    final int id;
    final int size;

    Kind(int id, int size) {
        this.id = id;
        this.size = size;
    }

    String label() {
        return "OPAL_" + name();
    }
}
