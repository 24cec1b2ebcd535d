package org.dssflux.example.api;

/** What an item costs. */
public record Price(String item, long cents) {}
