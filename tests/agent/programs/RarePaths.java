import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;

/** Keeps busy the stubs that a usual program seldom runs, above all those that throw. */
public class RarePaths {
    static final RuntimeException THROWN = new RuntimeException();
    static final Object[] TEXTS = new String[2];
    static final int[] NUMBERS = new int[4];

    static Object nothing;
    static Object number = 1;
    static int zero;
    static MethodHandle handle;
    static volatile Object escaped;
    static volatile long sink;

    static synchronized void throwWithLock() {
        throw THROWN;
    }

    static int takeMany(int a, int b, int c, int d, int e, int f, int g, int h) {
        return a + h;
    }

    static void fail(int kind, int index) {
        switch (kind) {
            case 0: sink = nothing.hashCode(); break;
            case 1: sink = NUMBERS[index | 8]; break;
            case 2: sink = index / zero; break;
            case 3: TEXTS[0] = number; break;
            case 4: escaped = (String) number; break;
            case 5: escaped = new int[-1 - index]; break;
            case 6: System.arraycopy(new Object[] {"", number}, 0, TEXTS, 0, 2); break;
            default: throwWithLock();
        }
    }

    static void compute(int x) {
        sink = (long) (Math.sin(x) + Math.tan(x) + Math.pow(x, 1.1) + Math.log(x) + Math.exp(x & 3));
        sink = (long) ((x + 0.5) % 3.3);
    }

    static synchronized void useRuntime() throws Throwable {
        escaped = new int[2][3][2];
        escaped = new WeakReference<>(number).get();
        sink = System.identityHashCode(NUMBERS.clone());
        sink = (int) handle.invoke(1, 2, 3, 4, 5, 6, 7, 8);
    }

    static void run(int kind, int index) throws Throwable {
        try {
            if (kind < 8) fail(kind, index);
            else if (kind == 8) compute(index);
            else useRuntime();
        } catch (RuntimeException expected) {
            sink++;
        }
    }

    public static void main(String[] args) throws Throwable {
        Class<?> i = int.class;
        MethodType type = MethodType.methodType(i, i, i, i, i, i, i, i, i);
        handle = MethodHandles.lookup().findStatic(RarePaths.class, "takeMany", type);

        for (int kind = 0; kind < 10; kind++) {
            for (long end = System.nanoTime() + 100_000_000; System.nanoTime() < end;) {
                for (int index = 0; index < 200; index++) run(kind, index);
            }
        }
    }
}
