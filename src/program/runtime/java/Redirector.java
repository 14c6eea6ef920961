package gainsay;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Points a class's references to System.exit and the standard descriptors at Hooks. */
final class Redirector {
    private static final int TEXT = 1, CLASS = 7, FIELD = 9, METHOD = 10, CONSTANTS_START = 10;
    private static final List<String> REDIRECTED = Arrays.asList("java/lang/System.exit",
            "java/io/FileDescriptor.in", "java/io/FileDescriptor.out", "java/io/FileDescriptor.err");
    /** Prefixes of what would outlast an execution, or end the server. */
    private static final List<String> REFUSED = Arrays.asList("java/lang/Runtime.exit",
            "java/lang/Runtime.halt", "java/lang/Runtime.addShutdownHook", "java/lang/Runtime.exec",
            "java/lang/ProcessBuilder.", "java/lang/System.setSecurityManager",
            "java/lang/System.load", "java/lang/ClassLoader.getSystem", "sun/misc/");

    private final ByteBuffer bytes;
    /** Where each constant's tag is, or 0. */
    private final int[] offsets;
    private final int constantsEnd;

    Redirector(byte[] classFile) {
        bytes = ByteBuffer.wrap(classFile);
        offsets = new int[bytes.getChar(CONSTANTS_START - 2)];
        int offset = CONSTANTS_START;
        for (int index = 1; index < offsets.length; index++) {
            offsets[index] = offset;
            switch (bytes.get(offset)) {
                case TEXT: offset += 3 + bytes.getChar(offset + 1); break;
                case 5: case 6: offset += 9; index++; break; // a long or a double takes two places
                case CLASS: case 8: case 16: case 19: case 20: offset += 3; break;
                case 15: offset += 4; break;
                default: offset += 5;
            }
        }
        constantsEnd = offset;
    }

    byte[] redirect() throws IOException {
        int hooksName = offsets.length, hooksClass = hooksName + 1;
        for (int offset : offsets) {
            if (offset == 0 || bytes.get(offset) != FIELD && bytes.get(offset) != METHOD) continue;
            String member = nameAt(offset + 1) + "." + nameAt(offset + 3);
            if (REDIRECTED.contains(member)) bytes.putChar(offset + 1, (char) hooksClass);
            for (String refused : REFUSED) {
                if (member.startsWith(refused)) {
                    throw new UnsupportedOperationException("it uses " + member.replace('/', '.'));
                }
            }
        }
        bytes.putChar(CONSTANTS_START - 2, (char) (hooksClass + 1));
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(result);
        out.write(bytes.array(), 0, constantsEnd);
        out.writeByte(TEXT);
        out.writeUTF("gainsay/Hooks");
        out.writeByte(CLASS);
        out.writeChar(hooksName);
        out.write(bytes.array(), constantsEnd, bytes.capacity() - constantsEnd);
        return result.toByteArray();
    }

    /** The name of the class, or of the name-and-type, whose index is at this offset. */
    private String nameAt(int offset) {
        int text = offsets[bytes.getChar(offsets[bytes.getChar(offset)] + 1)];
        return new String(bytes.array(), text + 3, bytes.getChar(text + 1), StandardCharsets.UTF_8);
    }
}
