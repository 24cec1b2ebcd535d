package org.dssflux.codec.buffer;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** An immutable set of types by id and name, for reading items whose types are known only at run time. */
@CheckReturnValue
public final class TypeRegistry {
    private static final TypeRegistry BUILT_IN = new TypeRegistry(Map.of(), Map.of())
            .with(DssTypes.BYTE, DssTypes.BOOL, DssTypes.NULLABLE_STRING, DssTypes.SIZE, DssTypes.PID, DssTypes.INT)
            .with(DssTypes.INT8, DssTypes.INT16, DssTypes.INT32, DssTypes.INT64, DssTypes.UINT, DssTypes.UINT8)
            .with(DssTypes.UINT16, DssTypes.UINT32, DssTypes.UINT64, DssTypes.FLOAT, DssTypes.DOUBLE)
            .with(DssTypes.TIMEVAL, DssTypes.TIME, DssTypes.BYTE_OBJECT, DssTypes.DATA_TYPE, DssTypes.NULL)
            .with(DssTypes.PSTAT, DssTypes.NODE_STAT, DssTypes.VALUE, DssTypes.BUFFER, DssTypes.NAME)
            .with(DssTypes.JOBID, DssTypes.VPID, DssTypes.STATUS, DssTypes.ENVAR);

    private final Map<Integer, DssType<?>> byId;
    private final Map<String, DssType<?>> byName;

    private TypeRegistry(Map<Integer, DssType<?>> byId, Map<String, DssType<?>> byName) {
        this.byId = byId;
        this.byName = byName;
    }

    /** Returns Open MPI's own types. Its string type is {@link DssTypes#NULLABLE_STRING}. */
    public static TypeRegistry builtIn() {
        return BUILT_IN;
    }

    /**
     * Returns a registry that has these types as well.
     *
     * @throws IllegalArgumentException if an id or a name is taken
     */
    public TypeRegistry with(DssType<?>... types) {
        Map<Integer, DssType<?>> ids = new TreeMap<>(byId);
        Map<String, DssType<?>> names = new HashMap<>(byName);
        for (DssType<?> type : types) {
            DssType<?> rival = ids.containsKey(type.id()) ? ids.get(type.id()) : names.get(type.name());
            if (rival != null) {
                throw new IllegalArgumentException("type %s (%d) clashes with %s (%d)"
                        .formatted(type.name(), type.id(), rival.name(), rival.id()));
            }
            ids.put(type.id(), type);
            names.put(type.name(), type);
        }
        return new TypeRegistry(ids, names);
    }

    /** Finds a type by its id. */
    public Optional<DssType<?>> byId(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Finds a type by its name, in any letter case. */
    public Optional<DssType<?>> byName(String name) {
        return Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Returns all types, by rising id. */
    public List<DssType<?>> types() {
        return List.copyOf(byId.values());
    }
}
