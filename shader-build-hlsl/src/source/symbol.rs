//! Interned names. A name is hashed once, in the lexer; later stages index vectors by its number.

/// An interned string. Its number depends on earlier jobs, so no output may depend on it, and it has no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbol(pub(crate) u32);

macro_rules! well_known {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($name),* }

        impl Symbol {
            $(#[doc = concat!("`", $text, "`")] pub const $name: Symbol = Symbol(Number::$name as u32);)*
        }

        const WELL_KNOWN: &[&str] = &[$($text),*];
    };
}

well_known! {
    EMPTY ""
    OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}" COMMA ","
    SEMICOLON ";" COLON ":" COLON_COLON "::" QUESTION "?" DOT "." ELLIPSIS "..." ARROW "->" HASH "#" HASH_HASH "##"
    TILDE "~" BANG "!" PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" AMP "&" PIPE "|" CARET "^" SHL "<<" SHR ">>"
    AMP_AMP "&&" PIPE_PIPE "||" PLUS_PLUS "++" MINUS_MINUS "--" LESS "<" GREATER ">" LESS_EQUAL "<="
    GREATER_EQUAL ">=" EQUAL_EQUAL "==" BANG_EQUAL "!=" EQUAL "=" PLUS_EQUAL "+=" MINUS_EQUAL "-=" STAR_EQUAL "*="
    SLASH_EQUAL "/=" PERCENT_EQUAL "%=" AMP_EQUAL "&=" PIPE_EQUAL "|=" CARET_EQUAL "^=" SHL_EQUAL "<<="
    SHR_EQUAL ">>="
    // Reserved words, in one run from `break` to `while`.
    BREAK "break" CASE "case" CBUFFER "cbuffer" CLASS "class" COLUMN_MAJOR "column_major" CONST "const"
    CONTINUE "continue" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else" ENUM "enum" EXPORT "export"
    EXTERN "extern" FALSE "false" FOR "for" GROUPSHARED "groupshared" IF "if" IN "in" INLINE "inline" INOUT "inout"
    INTERFACE "interface" NAMESPACE "namespace" NOINTERPOLATION "nointerpolation" NOPERSPECTIVE "noperspective"
    OUT "out" PACKOFFSET "packoffset" REGISTER "register" RETURN "return" ROW_MAJOR "row_major" SIZEOF "sizeof"
    SNORM "snorm" STATIC "static" STRUCT "struct" SWITCH "switch" TBUFFER "tbuffer" THIS "this" TRUE "true"
    TYPEDEF "typedef" UNIFORM "uniform" UNORM "unorm" UNSIGNED "unsigned" USING "using" VOLATILE "volatile"
    WHILE "while"
    // Words that mean something only in some places.
    TEMPLATE "template" TYPENAME "typename" OPERATOR "operator" CENTROID "centroid" LINEAR "linear" SAMPLE "sample"
    PRECISE "precise" SHARED "shared" GLOBALLYCOHERENT "globallycoherent" REORDERCOHERENT "reordercoherent"
    POINT "point" LINE "line" LINEADJ "lineadj" TRIANGLE "triangle" TRIANGLEADJ "triangleadj" INDICES "indices"
    VERTICES "vertices" PRIMITIVES "primitives" PAYLOAD "payload" CENTER "center" CONSTEXPR "constexpr"
    STATIC_ASSERT "static_assert" C_STATIC_ASSERT "_Static_assert" STATIC_CAST "static_cast" DECLTYPE "decltype"
    GNU_DECLTYPE "__decltype"
    AUTO "auto" SIGNED "signed" LONG "long" SHORT "short" UNION "union" GOTO "goto" PUBLIC "public" PRIVATE "private"
    PROTECTED "protected" SAMPLER_STATE "sampler_state" TECHNIQUE "technique" TECHNIQUE10 "technique10"
    TECHNIQUE11 "technique11" VOID "void" INT "int" VECTOR "vector" MATRIX "matrix" VK "vk" LOAD "Load" STORE "Store"
    // The preprocessor's words.
    DEFINE "define" UNDEF "undef" INCLUDE "include" IFDEF "ifdef" IFNDEF "ifndef" ELIF "elif" ELIFDEF "elifdef"
    ELIFNDEF "elifndef" ENDIF "endif" ERROR "error" WARNING "warning" PRAGMA "pragma" ONCE "once" DEFINED "defined"
    PRAGMA_OPERATOR "_Pragma" VA_ARGS "__VA_ARGS__" VA_OPT "__VA_OPT__" FILE_MACRO "__FILE__" LINE_MACRO "__LINE__"
    COUNTER_MACRO "__COUNTER__" HAS_INCLUDE "__has_include" HAS_FEATURE "__has_feature"
    HAS_EXTENSION "__has_extension" HAS_BUILTIN "__has_builtin" HAS_ATTRIBUTE "__has_attribute"
}

impl Symbol {
    /// The symbol's number, for indexing a table.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Equality that stays a single comparison in an unoptimized build.
    #[inline(always)]
    pub fn is(self, other: Symbol) -> bool {
        self.0 == other.0
    }

    /// How tightly this binary operator binds, from 1 for `||`; 0 for anything else.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Symbol::PIPE_PIPE => 1,
            Symbol::AMP_AMP => 2,
            Symbol::PIPE => 3,
            Symbol::CARET => 4,
            Symbol::AMP => 5,
            Symbol::EQUAL_EQUAL | Symbol::BANG_EQUAL => 6,
            Symbol::LESS | Symbol::GREATER | Symbol::LESS_EQUAL | Symbol::GREATER_EQUAL => 7,
            Symbol::SHL | Symbol::SHR => 8,
            Symbol::PLUS | Symbol::MINUS => 9,
            Symbol::STAR | Symbol::SLASH | Symbol::PERCENT => 10,
            _ => 0,
        }
    }

    /// Whether this word can never name anything.
    #[inline(always)]
    pub fn is_reserved(self) -> bool {
        self.0 >= Symbol::BREAK.0 && self.0 <= Symbol::WHILE.0
    }
}

/// The strings behind [`Symbol`]s.
///
/// It has its own hash table because the standard one is some twenty times slower in an unoptimized build.
pub struct Interner {
    text: String,
    entries: Vec<Entry>,
    /// Open addressing; each slot holds a symbol's number plus one, or zero.
    slots: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    length: u32,
    hash: u64,
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner { text: String::new(), entries: Vec::new(), slots: vec![0; 4096] };
        for text in WELL_KNOWN {
            interner.intern(text);
        }
        interner
    }
}

impl Interner {
    /// The symbol for `text`, made if it is new.
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text.as_bytes());
        let slot = match self.probe(text.as_bytes(), hash) {
            Ok(symbol) => return symbol,
            Err(slot) => slot,
        };
        let symbol = Symbol(self.entries.len() as u32);
        self.entries.push(Entry { start: self.text.len(), length: text.len() as u32, hash });
        self.text.push_str(text);
        self.slots[slot] = symbol.0 + 1;
        if self.entries.len() * 2 > self.slots.len() {
            self.grow();
        }
        symbol
    }

    /// The symbol for `text`, if there is one already.
    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.probe(text.as_bytes(), hash(text.as_bytes())).ok()
    }

    /// The string that `symbol` stands for.
    pub fn text(&self, symbol: Symbol) -> &str {
        let entry = self.entries[symbol.index()];
        &self.text[entry.start..entry.start + entry.length as usize]
    }

    /// How many symbols exist; every symbol's index is below it.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Finds the symbol, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, text: &[u8], hash: u64) -> Result<Symbol, usize> {
        let (slots, entries, stored) = (self.slots.as_slice(), self.entries.as_slice(), self.text.as_bytes());
        let mask = slots.len() - 1;
        let mut slot = first_slot(hash, mask);
        while slots[slot] != 0 {
            let entry = &entries[slots[slot] as usize - 1];
            // The hash of a short text is that text, and most words are short.
            let is_alike = entry.hash == hash && entry.length as usize == text.len();
            if is_alike && (text.len() <= 8 || stored[entry.start..][..text.len()] == *text) {
                return Ok(Symbol(slots[slot] - 1));
            }
            slot = (slot + 1) & mask;
        }
        Err(slot)
    }

    fn grow(&mut self) {
        self.slots = vec![0; self.slots.len() * 4];
        let mask = self.slots.len() - 1;
        for (number, entry) in self.entries.iter().enumerate() {
            let mut slot = first_slot(entry.hash, mask);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = number as u32 + 1;
        }
    }
}

const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

/// Different texts of one length have different hashes if they are at most eight bytes long.
#[inline(always)]
fn hash(bytes: &[u8]) -> u64 {
    let (mut hash, mut rest) = (0u64, bytes);
    while let [a, b, c, d, e, f, g, h, after @ ..] = rest {
        hash = (hash.rotate_left(29) ^ u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h])).wrapping_mul(MIX);
        rest = after;
    }
    let (mut tail, mut at) = (0, 0);
    while at < rest.len() {
        tail = tail << 8 | rest[at] as u64;
        at += 1;
    }
    hash ^ tail
}

#[inline(always)]
fn first_slot(hash: u64, mask: usize) -> usize {
    ((hash ^ hash >> 32).wrapping_mul(MIX) >> 32) as usize & mask
}

/// A number for every symbol, zero until it is set.
#[derive(Clone, Default)]
pub struct SymbolTable(Box<[u32]>);

impl SymbolTable {
    /// A table with room for the symbols that exist now; it grows for later ones.
    pub fn new(interner: &Interner) -> Self {
        SymbolTable(vec![0; interner.count()].into_boxed_slice())
    }

    /// The number stored for `symbol`.
    #[inline(always)]
    pub fn get(&self, symbol: Symbol) -> u32 {
        if (symbol.0 as usize) < self.0.len() { self.0[symbol.0 as usize] } else { 0 }
    }

    /// Stores a number for `symbol`.
    pub fn set(&mut self, symbol: Symbol, value: u32) {
        if symbol.index() >= self.0.len() {
            let mut values = std::mem::take(&mut self.0).into_vec();
            values.resize(symbol.index() * 3 / 2 + 1, 0);
            self.0 = values.into_boxed_slice();
        }
        self.0[symbol.index()] = value;
    }
}
