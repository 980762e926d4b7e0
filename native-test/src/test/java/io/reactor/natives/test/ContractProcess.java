package io.reactor.natives.test;

import io.reactor.channel.Transport;
import java.util.List;

/** Runs cases of the contract in a JVM that had to be started in a special way. */
final class ContractProcess {
    private ContractProcess() {}

    /** Takes a transport, and cases in the form {@code Class.method}. */
    static void main(String[] arguments) throws Exception {
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            String[] parts = name.split("\\.", 2);
            Class<?> type = Class.forName(Contract.class.getPackageName() + "." + parts[0]);
            var test = (Contract) type.getDeclaredConstructor().newInstance();
            test.transport = Transport.valueOf(arguments[0]);
            test.startLoop();
            try {
                type.getDeclaredMethod(parts[1]).invoke(test);
            } finally {
                test.stopAndCheckLeaks();
            }
            System.out.println("passed " + name);
        }
    }
}
