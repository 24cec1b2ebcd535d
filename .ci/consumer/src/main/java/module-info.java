module consumer {
    requires org.dssflux.transport;
}
