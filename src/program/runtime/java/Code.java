package gainsay;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A method's Code attribute, into which instructions can be inserted. */
final class Code {
    static final int SIPUSH = 17, DUP = 89, GETSTATIC = 178, PUTSTATIC = 179, INVOKESPECIAL = 183;
    static final int INVOKESTATIC = 184, NEW = 187;
    private static final int IINC = 132, TABLESWITCH = 170, LOOKUPSWITCH = 171, WIDE = 196;
    private static final String FRAMES = "StackMapTable", LINES = "LineNumberTable";
    /** The length of each instruction by its opcode, or 0 where it varies. */
    private static final String LENGTHS = "11111111111111112323322222111111111111111111111111"
            + "11112222211111111111111111111111111111111111111111"
            + "11111111111111111111111111111111311111111111111111"
            + "11133333333333333332001111113333333553231133110433"
            + "55";

    /** Catches what is thrown from `start` to `end`, if it is of the class with the index `type`. */
    static final class Handler {
        int start, end, target, type;
    }

    /** The offset of each. */
    final List<Integer> instructions = new ArrayList<>();
    final List<Handler> handlers = new ArrayList<>();
    private final int stackSize, localCount;
    private final ByteBuffer code;
    private final ClassFile file;
    private final Map.Entry<Integer, byte[]> attribute;
    /** By the index of each one's name. */
    private final Map<Integer, byte[]> tables = new HashMap<>();
    /** What goes before the instruction at each offset. */
    private final byte[][] inserted;
    /** Where a jump to each old offset now goes. */
    private final int[] moved;
    private boolean hasChanged;

    /** Of each method that has any. */
    static List<Code> allOf(ClassFile file) {
        List<Code> all = new ArrayList<>();
        for (ClassFile.Member method : file.methods) {
            Map.Entry<Integer, byte[]> attribute = file.attribute(method, "Code");
            if (attribute != null) all.add(new Code(file, attribute));
        }
        return all;
    }

    private Code(ClassFile file, Map.Entry<Integer, byte[]> attribute) {
        this.file = file;
        this.attribute = attribute;
        ByteBuffer in = ByteBuffer.wrap(attribute.getValue());
        stackSize = in.getChar();
        localCount = in.getChar();
        code = ByteBuffer.wrap(ClassFile.take(in, in.getInt()));
        for (int count = in.getChar(); count > 0; count--) {
            Handler handler = new Handler();
            handler.start = in.getChar();
            handler.end = in.getChar();
            handler.target = in.getChar();
            handler.type = in.getChar();
            handlers.add(handler);
        }
        // The other attributes serve only debuggers.
        for (int count = in.getChar(); count > 0; count--) {
            int name = in.getChar();
            byte[] body = ClassFile.take(in, in.getInt());
            if (file.text(name).equals(FRAMES) || file.text(name).equals(LINES)) tables.put(name, body);
        }
        for (int at = 0; at < code.capacity(); at += length(at)) instructions.add(at);
        inserted = new byte[code.capacity() + 1][0];
        moved = new int[code.capacity() + 1];
    }

    int opcode(int at) {
        return code.get(at) & 0xff;
    }

    int operand(int at) {
        return code.getChar(at + 1);
    }

    private int length(int at) {
        int table = (at + 4) & ~3;
        switch (opcode(at)) {
            case WIDE: return opcode(at + 1) == IINC ? 6 : 4;
            case TABLESWITCH: return table - at + 16 + 4 * (code.getInt(table + 8) - code.getInt(table + 4));
            case LOOKUPSWITCH: return table - at + 8 + 8 * code.getInt(table + 4);
            default: return LENGTHS.charAt(opcode(at)) - '0';
        }
    }

    /** Inserts an instruction that pushes at most one word, or none, and then a call to a static method. */
    void insertCall(int at, byte[] push, int method) {
        // It is filled up with `nop`, as a switch's table must stay on a multiple of four.
        ByteBuffer bytes = ByteBuffer.allocate(inserted[at].length + (push.length + 6 & ~3));
        inserted[at] = bytes.put(inserted[at]).put(push).put(ClassFile.constant(INVOKESTATIC, method)).array();
        hasChanged = true;
    }

    /** Puts the changed code into its class. */
    void save() throws IOException {
        if (!hasChanged) return;
        for (int at = 1; at < moved.length; at++) moved[at] = own(at - 1) + 1;
        ByteBuffer result = ByteBuffer.allocate(fit(moved[code.capacity()], 0xffff));
        for (int at : instructions) {
            result.put(inserted[at]).put(code.array(), at, length(at));
            moveJumps(at, result);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeChar(stackSize + 1);
        out.writeChar(localCount);
        out.writeInt(result.capacity());
        out.write(result.array());
        out.writeChar(handlers.size());
        for (Handler handler : handlers) {
            for (int at : new int[] {handler.start, handler.end, handler.target}) out.writeChar(moved[at]);
            out.writeChar(handler.type);
        }
        for (Map.Entry<Integer, byte[]> table : tables.entrySet()) {
            ByteBuffer old = ByteBuffer.wrap(table.getValue());
            table.setValue(file.text(table.getKey()).equals(FRAMES) ? moveFrames(old) : moveLines(old));
        }
        ClassFile.writeAttributes(out, tables);
        attribute.setValue(bytes.toByteArray());
    }

    /** Where the instruction itself now is. */
    private int own(int at) {
        return moved[at] + inserted[at].length;
    }

    private static int fit(int number, int most) {
        if (Math.abs(number) > most) throw new UnsupportedOperationException("a method of it is too large");
        return number;
    }

    private void moveJumps(int at, ByteBuffer result) {
        int opcode = opcode(at), table = (at + 4 & ~3) - at;
        if (opcode >= 153 && opcode <= 168 || opcode == 198 || opcode == 199) {
            result.putShort(own(at) + 1, (short) fit(moved[at + code.getShort(at + 1)] - own(at), 0x7fff));
        } else if (opcode == 200 || opcode == 201) {
            moveLongJump(at, 1, result);
        } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            moveLongJump(at, table, result);
            int step = opcode == TABLESWITCH ? 4 : 8;
            for (int offset = table + 12; offset < length(at); offset += step) moveLongJump(at, offset, result);
        }
    }

    private void moveLongJump(int at, int offset, ByteBuffer result) {
        result.putInt(own(at) + offset, moved[at + code.getInt(at + offset)] - own(at));
    }

    private byte[] moveLines(ByteBuffer lines) {
        for (int at = 2; at < lines.capacity(); at += 4) lines.putChar(at, (char) moved[lines.getChar(at)]);
        return lines.array();
    }

    /** Writes each frame in its long form, which holds any distance from the one before. */
    private byte[] moveFrames(ByteBuffer in) {
        ByteBuffer out = ByteBuffer.allocate(3 * in.capacity());
        out.putChar(in.getChar());
        for (int at = -1, last = -1; in.hasRemaining(); last = moved[at]) {
            int kind = in.get() & 0xff;
            at += 1 + (kind < 128 ? kind % 64 : in.getChar());
            if (kind < 128) kind = kind < 64 ? 251 : 247;
            out.put((byte) kind).putChar((char) (moved[at] - last - 1));
            if (kind < 255) {
                moveTypes(kind == 247 ? 1 : kind - 251, in, out);
                continue;
            }
            for (int localsThenStack = 0; localsThenStack < 2; localsThenStack++) {
                char count = in.getChar();
                moveTypes(count, in, out.putChar(count));
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private void moveTypes(int count, ByteBuffer in, ByteBuffer out) {
        for (; count > 0; count--) {
            byte tag = in.get();
            out.put(tag);
            if (tag == 7) out.putChar(in.getChar());
            if (tag == 8) out.putChar((char) own(in.getChar())); // the `new` that made an object
        }
    }
}
