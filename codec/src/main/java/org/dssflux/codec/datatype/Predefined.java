package org.dssflux.codec.datatype;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** MPI's predefined types, as they are on x86-64 Linux. All are committed. */
public final class Predefined {
    private static final Map<String, Datatype> BY_NAME = new LinkedHashMap<>();

    /** C's {@code char}. */
    public static final Datatype CHAR = primitive("char", Kind.INT1, ExternalForm.BYTE);
    /** C's {@code signed char}. */
    public static final Datatype SIGNED_CHAR = primitive("signed_char", Kind.INT1, ExternalForm.BYTE);
    /** C's {@code int8_t}. */
    public static final Datatype INT8_T = primitive("int8_t", Kind.INT1, ExternalForm.BYTE);
    /** Fortran's {@code CHARACTER}. */
    public static final Datatype CHARACTER = primitive("character", Kind.INT1, ExternalForm.BYTE);
    /** Fortran's {@code INTEGER*1}. */
    public static final Datatype INTEGER1 = primitive("integer1", Kind.INT1, ExternalForm.BYTE);

    /** C's {@code short}. */
    public static final Datatype SHORT = primitive("short", Kind.INT2, ExternalForm.SWAP_2);
    /** C's {@code int16_t}, and Java's {@code short}. */
    public static final Datatype INT16_T = primitive("int16_t", Kind.INT2, ExternalForm.SWAP_2);
    /** Fortran's {@code INTEGER*2}. */
    public static final Datatype INTEGER2 = primitive("integer2", Kind.INT2, ExternalForm.SWAP_2);

    /** C's and Java's {@code int}. */
    public static final Datatype INT = primitive("int", Kind.INT4, ExternalForm.SWAP_4);
    /** C's {@code int32_t}. */
    public static final Datatype INT32_T = primitive("int32_t", Kind.INT4, ExternalForm.SWAP_4);
    /** Fortran's {@code INTEGER}. */
    public static final Datatype INTEGER = primitive("integer", Kind.INT4, ExternalForm.SWAP_4);
    /** Fortran's {@code INTEGER*4}. */
    public static final Datatype INTEGER4 = primitive("integer4", Kind.INT4, ExternalForm.SWAP_4);
    /** Fortran's {@code LOGICAL}. */
    public static final Datatype LOGICAL = primitive("logical", Kind.INT4, ExternalForm.SWAP_4);

    /** C's {@code long}. Only its low 4 bytes are packed: Java's {@code long} is {@link #INT64_T}. */
    public static final Datatype LONG = primitive("long", Kind.INT8, ExternalForm.SIGNED_8_TO_4);

    /** C's {@code long long}. */
    public static final Datatype LONG_LONG = primitive("long_long", Kind.INT8, ExternalForm.SWAP_8);
    /** C's {@code long long int}. */
    public static final Datatype LONG_LONG_INT = primitive("long_long_int", Kind.INT8, ExternalForm.SWAP_8);
    /** C's {@code int64_t}, and Java's {@code long}. */
    public static final Datatype INT64_T = primitive("int64_t", Kind.INT8, ExternalForm.SWAP_8);
    /** Fortran's {@code INTEGER*8}. */
    public static final Datatype INTEGER8 = primitive("integer8", Kind.INT8, ExternalForm.SWAP_8);
    /** {@code MPI_Aint}, of 8 bytes. */
    public static final Datatype AINT = primitive("aint", Kind.INT8, ExternalForm.SWAP_8);
    /** {@code MPI_Offset}, of 8 bytes. */
    public static final Datatype OFFSET = primitive("offset", Kind.INT8, ExternalForm.SWAP_8);
    /** {@code MPI_Count}, of 8 bytes. */
    public static final Datatype COUNT = primitive("count", Kind.INT8, ExternalForm.SWAP_8);

    /** C's {@code unsigned char}. */
    public static final Datatype UNSIGNED_CHAR = primitive("unsigned_char", Kind.UINT1, ExternalForm.BYTE);
    /** C's {@code uint8_t}. */
    public static final Datatype UINT8_T = primitive("uint8_t", Kind.UINT1, ExternalForm.BYTE);
    /** A byte with no meaning. */
    public static final Datatype BYTE = primitive("byte", Kind.UINT1, ExternalForm.BYTE);
    /** A byte of data that is packed already. */
    public static final Datatype PACKED = primitive("packed", Kind.UINT1, ExternalForm.BYTE);

    /** C's {@code unsigned short}. */
    public static final Datatype UNSIGNED_SHORT = primitive("unsigned_short", Kind.UINT2, ExternalForm.SWAP_2);
    /** C's {@code uint16_t}, and Java's {@code char}. */
    public static final Datatype UINT16_T = primitive("uint16_t", Kind.UINT2, ExternalForm.SWAP_2);

    /** C's {@code unsigned}. */
    public static final Datatype UNSIGNED = primitive("unsigned", Kind.UINT4, ExternalForm.SWAP_4);
    /** C's {@code uint32_t}. */
    public static final Datatype UINT32_T = primitive("uint32_t", Kind.UINT4, ExternalForm.SWAP_4);

    /** C's {@code unsigned long}. Only its low 4 bytes are packed. */
    public static final Datatype UNSIGNED_LONG = primitive("unsigned_long", Kind.UINT8, ExternalForm.UNSIGNED_8_TO_4);

    /** C's {@code unsigned long long}. */
    public static final Datatype UNSIGNED_LONG_LONG = primitive("unsigned_long_long", Kind.UINT8, ExternalForm.SWAP_8);
    /** C's {@code uint64_t}. */
    public static final Datatype UINT64_T = primitive("uint64_t", Kind.UINT8, ExternalForm.SWAP_8);

    /** C's and Java's {@code float}. */
    public static final Datatype FLOAT = primitive("float", Kind.FLOAT4, ExternalForm.SWAP_4);
    /** Fortran's {@code REAL}. */
    public static final Datatype REAL = primitive("real", Kind.FLOAT4, ExternalForm.SWAP_4);
    /** Fortran's {@code REAL*4}. */
    public static final Datatype REAL4 = primitive("real4", Kind.FLOAT4, ExternalForm.SWAP_4);

    /** C's and Java's {@code double}. */
    public static final Datatype DOUBLE = primitive("double", Kind.FLOAT8, ExternalForm.SWAP_8);
    /** Fortran's {@code DOUBLE PRECISION}. */
    public static final Datatype DOUBLE_PRECISION = primitive("double_precision", Kind.FLOAT8, ExternalForm.SWAP_8);
    /** Fortran's {@code REAL*8}. */
    public static final Datatype REAL8 = primitive("real8", Kind.FLOAT8, ExternalForm.SWAP_8);

    /** C's {@code long double}: x87's 80 bits in 16 bytes of memory, IEEE binary128 when packed. */
    public static final Datatype LONG_DOUBLE = primitive("long_double", Kind.FLOAT16, ExternalForm.X87);

    /** C's {@code float _Complex}. */
    public static final Datatype C_FLOAT_COMPLEX =
            primitive("c_float_complex", Kind.FLOAT_COMPLEX, ExternalForm.SWAP_4_TWICE);
    /** Another name for C's {@code float _Complex}. */
    public static final Datatype C_COMPLEX = primitive("c_complex", Kind.FLOAT_COMPLEX, ExternalForm.SWAP_4_TWICE);
    /** C++'s {@code std::complex<float>}. */
    public static final Datatype CXX_FLOAT_COMPLEX =
            primitive("cxx_float_complex", Kind.FLOAT_COMPLEX, ExternalForm.SWAP_4_TWICE);
    /** Fortran's {@code COMPLEX}. */
    public static final Datatype COMPLEX = primitive("complex", Kind.FLOAT_COMPLEX, ExternalForm.SWAP_4_TWICE);
    /** Fortran's {@code COMPLEX*8}. */
    public static final Datatype COMPLEX8 = primitive("complex8", Kind.FLOAT_COMPLEX, ExternalForm.SWAP_4_TWICE);

    /** C's {@code double _Complex}. */
    public static final Datatype C_DOUBLE_COMPLEX =
            primitive("c_double_complex", Kind.DOUBLE_COMPLEX, ExternalForm.SWAP_8_TWICE);
    /** C++'s {@code std::complex<double>}. */
    public static final Datatype CXX_DOUBLE_COMPLEX =
            primitive("cxx_double_complex", Kind.DOUBLE_COMPLEX, ExternalForm.SWAP_8_TWICE);
    /** Fortran's {@code DOUBLE COMPLEX}. */
    public static final Datatype DOUBLE_COMPLEX =
            primitive("double_complex", Kind.DOUBLE_COMPLEX, ExternalForm.SWAP_8_TWICE);
    /** Fortran's {@code COMPLEX*16}. */
    public static final Datatype COMPLEX16 = primitive("complex16", Kind.DOUBLE_COMPLEX, ExternalForm.SWAP_8_TWICE);

    /** C's {@code long double _Complex}. */
    public static final Datatype C_LONG_DOUBLE_COMPLEX =
            primitive("c_long_double_complex", Kind.LONG_DOUBLE_COMPLEX, ExternalForm.X87_TWICE);
    /** C++'s {@code std::complex<long double>}. */
    public static final Datatype CXX_LONG_DOUBLE_COMPLEX =
            primitive("cxx_long_double_complex", Kind.LONG_DOUBLE_COMPLEX, ExternalForm.X87_TWICE);

    /** C's {@code _Bool}. */
    public static final Datatype C_BOOL = primitive("c_bool", Kind.BOOL, ExternalForm.BYTE);
    /** C++'s {@code bool}. */
    public static final Datatype CXX_BOOL = primitive("cxx_bool", Kind.BOOL, ExternalForm.BYTE);

    /** C's {@code wchar_t}, of 4 bytes. Only its low 2 bytes are packed. */
    public static final Datatype WCHAR = primitive("wchar", Kind.WCHAR, ExternalForm.UNSIGNED_4_TO_2);

    /** A struct of a {@link #SHORT} and an {@link #INT}. */
    public static final Datatype SHORT_INT = pair("short_int", SHORT, INT);
    /** A struct of a {@link #FLOAT} and an {@link #INT}. */
    public static final Datatype FLOAT_INT = pair("float_int", FLOAT, INT);
    /** A struct of a {@link #DOUBLE} and an {@link #INT}. */
    public static final Datatype DOUBLE_INT = pair("double_int", DOUBLE, INT);
    /** A struct of a {@link #LONG} and an {@link #INT}. */
    public static final Datatype LONG_INT = pair("long_int", LONG, INT);
    /** A struct of a {@link #LONG_DOUBLE} and an {@link #INT}. */
    public static final Datatype LONG_DOUBLE_INT = pair("long_double_int", LONG_DOUBLE, INT);
    /** {@code MPI_2INT}: {@link #INT} twice. */
    public static final Datatype TWO_INT = pair("2int", INT, INT);
    /** {@code MPI_2INTEGER}: {@link #INTEGER} twice. */
    public static final Datatype TWO_INTEGER = pair("2integer", INTEGER, INTEGER);
    /** {@code MPI_2REAL}: {@link #REAL} twice. */
    public static final Datatype TWO_REAL = pair("2real", REAL, REAL);
    /** {@code MPI_2DOUBLE_PRECISION}: {@link #DOUBLE_PRECISION} twice. */
    public static final Datatype TWO_DOUBLE_PRECISION = pair("2double_precision", DOUBLE_PRECISION, DOUBLE_PRECISION);

    private Predefined() {}

    /** Returns every predefined type by its name in an expression. */
    static Map<String, Datatype> byName() {
        return Collections.unmodifiableMap(BY_NAME);
    }

    private static Datatype primitive(String name, Kind kind, ExternalForm encoding) {
        return define(name, Shape.of(new Primitive(name, kind, encoding)));
    }

    private static Datatype pair(String name, Datatype first, Datatype second) {
        long secondAt = Math.max(first.size(), second.size());
        Shape shape = Shape.struct(List.of(Block.of(first.shape, 1, 0), Block.of(second.shape, 1, secondAt)));
        return define(name, shape.named("MPI_" + name.toUpperCase(Locale.ROOT)));
    }

    private static Datatype define(String name, Shape shape) {
        Datatype type = new Datatype(new Expression(name), shape, 0, true);
        BY_NAME.put(name, type);
        return type;
    }
}
