//! Reads just enough of a Java class file to tell whether it can start a program.

const STATIC: u16 = 0x0008;

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn short(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    /// The text of each constant, by its index. Other kinds of constant are empty.
    fn constants(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.short()?.into();
        let mut texts: Vec<&[u8]> = vec![&[]];
        while texts.len() < count {
            let tag = self.take(1)?[0];
            let size = match tag {
                1 => self.short()?.into(),
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                5 | 6 => 8,
                _ => 4,
            };
            let bytes = self.take(size)?;
            texts.push(if tag == 1 { bytes } else { &[] });
            if matches!(tag, 5 | 6) {
                texts.push(&[]); // a long or a double takes two places
            }
        }
        Some(texts)
    }

    /// The flags, name and descriptor of each field or method.
    fn members(&mut self) -> Option<Vec<[u16; 3]>> {
        let member = |reader: &mut Self| {
            let member = [reader.short()?, reader.short()?, reader.short()?];
            for _ in 0..reader.short()? {
                reader.short()?;
                let size = u32::from_be_bytes(reader.take(4)?.try_into().ok()?);
                reader.take(size as usize)?;
            }
            Some(member)
        };
        (0..self.short()?).map(|_| member(self)).collect()
    }
}

/// `Some(true)` for the classic `static main(String[])`, and `Some(false)` for the other forms of
/// `main` that recent JVMs accept.
pub(super) fn main_method(class: &[u8]) -> Option<bool> {
    let mut reader = Reader(class.get(8..)?);
    let texts = reader.constants()?;
    reader.take(6)?;
    let interfaces = usize::from(reader.short()?);
    reader.take(2 * interfaces)?;
    reader.members()?;
    let is = |index: u16, text: &str| texts.get(usize::from(index)) == Some(&text.as_bytes());
    let methods = reader.members()?.into_iter().filter(|[_, name, _]| is(*name, "main"));
    methods.map(|[flags, _, kind]| flags & STATIC != 0 && is(kind, "([Ljava/lang/String;)V")).max()
}
