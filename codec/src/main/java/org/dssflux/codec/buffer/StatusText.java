package org.dssflux.codec.buffer;

import java.util.List;

/** What Open MPI calls its error codes, which is how a STATUS prints. */
final class StatusText {
    /** Indexed by the negated code. An empty line is a code without a fixed text. */
    private static final List<String> TEXTS = """
            Success
            Error
            Out of resource
            Temporarily out of resource
            Resource busy
            Bad parameter
            Fatal
            Not implemented
            Not supported
            Interrupted
            Would block

            Unreachable
            Not found
            Exists
            Timeout
            Not available
            No permission
            Value out of bounds
            File read failure
            File write failure
            File open failure
            Pack data mismatch
            Data pack failed
            Data unpack failed
            Data unpack had inadequate space
            Data unpack would read past end of buffer

            Requested operation is not supported on referenced data type
            Unknown data type
            Buffer type (described vs non-described) mismatch - operation not allowed
            Attempt to redefine an existing data type
            Attempt to overwrite a data value
            Framework requires at least one active module, but none found
            OS topology does not support slot_list process affinity
            Could not obtain socket topology information
            Could not obtain core topology information
            Not enough sockets to meet request
            Not enough cores to meet request
            Invalid physical cpu number returned
            Multiple methods for assigning process affinity were specified
            Provided slot_list range is invalid
            Provided network specification is not parseable

            Not initialized
            Not bound
            Take next option
            Database entry not found
            Data for specified key not found
            Connection failed
            Authentication failed
            Comm failure
            Server not available
            Operation in process
            Release debugger
            Event handlers complete
            Partial success
            Process abnormally terminated
            Process requested abort
            Process is aborting
            Node has gone down
            Node has gone offline
            Job terminated
            Process restarted
            Process checkpoint
            Process migrate
            Event registration
            Heartbeat not received
            File alert - proc may have stalled
            Model declared
            Launch directive
            """.lines().toList();

    private StatusText() {}

    static String of(int code) {
        String text = code <= 0 && code > -TEXTS.size() ? TEXTS.get(-code) : "";
        return text.isEmpty() ? "Status " + code : text;
    }
}
