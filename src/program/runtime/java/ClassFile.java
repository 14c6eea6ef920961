package gainsay;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class file, taken apart as far as we change it. Chapter 4 of the JVM's specification has the layout. */
final class ClassFile {
    static final int TEXT = 1, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11, HANDLE = 15;
    static final int STATIC = 0x8, FINAL = 0x10, INTERFACE = 0x200, ENUM = 0x4000;
    private static final int NAME_AND_TYPE = 12;

    /** A field or a method. */
    static final class Member {
        int flags, name, type;
        /** By the index of each one's name. */
        final Map<Integer, byte[]> attributes = new HashMap<>();
    }

    /** Each starts with its tag. The first is empty, and so is the one after a long or a double. */
    final List<byte[]> constants = new ArrayList<>();
    final int flags;
    /** With slashes, as all names are here. */
    final String name, parent;
    final List<Member> fields, methods;
    private final byte[] version, ancestry, attributes;
    private final Map<String, Integer> hooks = new HashMap<>();

    ClassFile(byte[] file) {
        ByteBuffer in = ByteBuffer.wrap(file);
        version = take(in, 8);
        constants.add(new byte[0]);
        for (int count = in.getChar(); constants.size() < count; ) {
            int tag = in.get(in.position());
            constants.add(take(in, tag == TEXT ? 3 + in.getChar(in.position() + 1) : sizeOf(tag)));
            if (sizeOf(tag) == 9) constants.add(new byte[0]);
        }
        int start = in.position();
        flags = in.getChar(start);
        name = nameOf(in.getChar(start + 2));
        parent = in.getChar(start + 4) == 0 ? "" : nameOf(in.getChar(start + 4));
        ancestry = take(in, 8 + 2 * in.getChar(start + 6));
        fields = readMembers(in);
        methods = readMembers(in);
        attributes = take(in, in.remaining());
    }

    static byte[] take(ByteBuffer in, int size) {
        byte[] bytes = new byte[size];
        in.get(bytes);
        return bytes;
    }

    private static int sizeOf(int tag) {
        switch (tag) {
            case 5: case 6: return 9;
            case CLASS: case 8: case 16: case 19: case 20: return 3;
            case HANDLE: return 4;
            default: return 5;
        }
    }

    private static List<Member> readMembers(ByteBuffer in) {
        List<Member> members = new ArrayList<>();
        for (int count = in.getChar(); count > 0; count--) {
            Member member = new Member();
            member.flags = in.getChar();
            member.name = in.getChar();
            member.type = in.getChar();
            for (int left = in.getChar(); left > 0; left--) {
                member.attributes.put((int) in.getChar(), take(in, in.getInt()));
            }
            members.add(member);
        }
        return members;
    }

    int tag(int constant) {
        return constants.get(constant).length == 0 ? 0 : constants.get(constant)[0];
    }

    boolean isReference(int constant) {
        return tag(constant) >= FIELD && tag(constant) <= INTERFACE_METHOD;
    }

    /** The index that a constant holds at this offset. */
    int part(int constant, int offset) {
        byte[] bytes = constants.get(constant);
        return (bytes[offset] & 0xff) << 8 | bytes[offset + 1] & 0xff;
    }

    String text(int constant) {
        byte[] bytes = constants.get(constant);
        return new String(bytes, 3, bytes.length - 3, StandardCharsets.UTF_8);
    }

    /** Of a class, or of a name and type. */
    String nameOf(int constant) {
        return text(part(constant, 1));
    }

    String ownerOf(int reference) {
        return nameOf(part(reference, 1));
    }

    /** Such as `exit:(I)V`. */
    String signatureOf(int reference) {
        int nameAndType = part(reference, 3);
        return nameOf(nameAndType) + ":" + text(part(nameAndType, 3));
    }

    /** Such as `java/lang/System.exit:(I)V`. */
    String describe(int reference) {
        return ownerOf(reference) + "." + signatureOf(reference);
    }

    /** The field or method that this class itself declares, or null. */
    Member find(String signature) {
        for (Member member : signature.contains("(") ? methods : fields) {
            if (signature.equals(text(member.name) + ":" + text(member.type))) return member;
        }
        return null;
    }

    /** Null if the member has none of this name. */
    Map.Entry<Integer, byte[]> attribute(Member member, String name) {
        for (Map.Entry<Integer, byte[]> attribute : member.attributes.entrySet()) {
            if (text(attribute.getKey()).equals(name)) return attribute;
        }
        return null;
    }

    /** Makes a reference one to the member of Hooks that has the same signature. */
    void redirect(int reference) {
        constants.set(reference, constant(tag(reference), hooksClass(), part(reference, 3)));
    }

    /** A reference to a method of Hooks. */
    int hook(String name, String type) {
        if (!hooks.containsKey(name)) {
            int nameAndType = add(constant(NAME_AND_TYPE, addText(name), addText(type)));
            hooks.put(name, add(constant(METHOD, hooksClass(), nameAndType)));
        }
        return hooks.get(name);
    }

    private int hooksClass() {
        return add(constant(CLASS, addText("gainsay/Hooks")));
    }

    int addText(String ascii) {
        byte[] bytes = ascii.getBytes(StandardCharsets.US_ASCII);
        return add(ByteBuffer.allocate(3 + bytes.length).put(constant(TEXT, bytes.length)).put(bytes).array());
    }

    private int add(byte[] constant) {
        if (constants.size() >= 0xffff) throw new UnsupportedOperationException("a class of it is too large");
        constants.add(constant);
        return constants.size() - 1;
    }

    /** A byte, and then two for each part. Many instructions have this form too. */
    static byte[] constant(int tag, int... parts) {
        ByteBuffer bytes = ByteBuffer.allocate(1 + 2 * parts.length).put((byte) tag);
        for (int part : parts) bytes.putChar((char) part);
        return bytes.array();
    }

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(version);
        out.writeChar(constants.size());
        for (byte[] constant : constants) out.write(constant);
        out.write(ancestry);
        writeMembers(out, fields);
        writeMembers(out, methods);
        out.write(attributes);
        return bytes.toByteArray();
    }

    private static void writeMembers(DataOutputStream out, List<Member> members) throws IOException {
        out.writeChar(members.size());
        for (Member member : members) {
            for (int part : new int[] {member.flags, member.name, member.type}) out.writeChar(part);
            writeAttributes(out, member.attributes);
        }
    }

    static void writeAttributes(DataOutputStream out, Map<Integer, byte[]> attributes) throws IOException {
        out.writeChar(attributes.size());
        for (Map.Entry<Integer, byte[]> attribute : attributes.entrySet()) {
            out.writeChar(attribute.getKey());
            out.writeInt(attribute.getValue().length);
            out.write(attribute.getValue());
        }
    }
}
