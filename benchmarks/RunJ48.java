import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Scanner;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.Utils;

/** Runs Weka's J48 for j48.py, many times in one JVM. */
public class RunJ48 {
    /**
     * Takes "time" FILE PREDICTED_ROW_COUNT, and reads one duration in seconds from each line of
     * standard input. Or takes "describe", followed by pairs of a FILE and J48's options.
     */
    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("time")) {
            Instances data = readArff(arguments[1]);
            int predictedRowCount = Integer.parseInt(arguments[2]);
            Scanner input = new Scanner(System.in);
            while (input.hasNextLine()) {
                printTiming(data, predictedRowCount, Double.parseDouble(input.nextLine()));
            }
        } else {
            for (int index = 1; index < arguments.length; index += 2) {
                printDescription(readArff(arguments[index]), arguments[index + 1]);
            }
        }
    }

    static Instances readArff(String path) throws Exception {
        try (FileReader reader = new FileReader(path)) {
            Instances data = new Instances(reader);
            data.setClassIndex(data.numAttributes() - 1);
            return data;
        }
    }

    /**
     * Repeats training and the first prediction for `seconds` of CPU time. Prints the minimum wall
     * and CPU seconds, and the node count.
     */
    static void printTiming(Instances data, int predictedRowCount, double seconds) throws Exception {
        ThreadMXBean thread = ManagementFactory.getThreadMXBean();
        long cpuDeadline = thread.getCurrentThreadCpuTime() + (long) (seconds * 1e9);
        long minWallTime = Long.MAX_VALUE;
        long minCpuTime = Long.MAX_VALUE;
        J48 tree;
        do {
            long wallStart = System.nanoTime();
            long cpuStart = thread.getCurrentThreadCpuTime();
            tree = new J48();
            tree.buildClassifier(data);
            for (int row = 0; row < predictedRowCount; row++) {
                tree.classifyInstance(data.instance(row));
            }
            minWallTime = Math.min(minWallTime, System.nanoTime() - wallStart);
            minCpuTime = Math.min(minCpuTime, thread.getCurrentThreadCpuTime() - cpuStart);
        } while (thread.getCurrentThreadCpuTime() < cpuDeadline);
        int nodeCount = (int) tree.measureTreeSize();
        System.out.println(minWallTime / 1e9 + " " + minCpuTime / 1e9 + " " + nodeCount);
    }

    /** Prints the tree and then every row's class probabilities, each followed by a form feed. */
    static void printDescription(Instances data, String options) throws Exception {
        J48 tree = new J48();
        tree.setOptions(Utils.splitOptions(options));
        tree.buildClassifier(data);
        StringBuilder text = new StringBuilder(tree + "\f");
        for (int row = 0; row < data.numInstances(); row++) {
            for (double probability : tree.distributionForInstance(data.instance(row))) {
                text.append(probability).append(' ');
            }
        }
        System.out.print(text + "\f");
    }
}
