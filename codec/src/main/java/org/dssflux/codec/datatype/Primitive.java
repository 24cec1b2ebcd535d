package org.dssflux.codec.datatype;

/** A predefined type of one value. */
record Primitive(String name, Kind kind, ExternalForm encoding) {}
