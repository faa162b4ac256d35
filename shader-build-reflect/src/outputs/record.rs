//! What a build made of one shader.

use std::ops::Range;

use serde_json::{Value, json};

/// The modules of one shader, or why it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The compiler's messages, for a header that does not compile alone. Such a shader has no reflection file.
    pub error: Option<String>,
    /// The Rust types of its vectors and matrices.
    pub math: Math,
    /// The permutations that are not excluded, in order. A shader without permutations has number 0 alone.
    pub variants: Vec<Variant>,
}

/// The Rust types that stand for vectors and matrices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants name crates")]
pub enum Math {
    #[default]
    Arrays,
    Glam,
    Mint,
}

impl Math {
    /// Each choice with its name in the options, in order of declaration.
    pub const NAMED: [(&str, Math); 3] = [("arrays", Math::Arrays), ("glam", Math::Glam), ("mint", Math::Mint)];
}

/// One permutation of a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// Its number, as [`PermutationAxis`](crate::PermutationAxis) counts.
    pub number: u32,
    /// One for each entry point of the reflection, in its order.
    pub entry_points: Vec<Modules>,
}

/// The two flavours of one entry point.
///
/// A flavour is absent if the `targets` option drops it, if wgpu cannot run it (the reflection says why), or if the
/// permutation lacks the entry point.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Modules {
    /// The module for Vulkan.
    pub vulkan: Option<Stored>,
    /// The module for wgpu.
    pub wgpu: Option<Stored>,
    /// This permutation's `[numthreads]`, which may differ from that of the others.
    pub thread_group_size: Option<[u32; 3]>,
}

/// Where the little-endian words of a module lie.
///
/// All permutations of an entry point in one flavour share a file, since rustc's time grows with the square of the
/// number of files that a crate includes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stored {
    /// A name for [`Outputs::locate`](super::Outputs::locate).
    pub file: String,
    /// Its bytes in that file.
    pub bytes: Range<usize>,
}

impl Record {
    /// The text of the record's file.
    pub fn to_json(&self) -> String {
        let variants: Value = self.variants.iter().map(Variant::to_json).collect();
        json!({ "error": self.error, "math": Math::NAMED[self.math as usize].0, "variants": variants }).to_string()
    }

    pub(super) fn from_json(json: &Value) -> Option<Record> {
        Some(Record {
            error: json["error"].as_str().map(str::to_owned),
            math: Math::NAMED.iter().find(|(name, _)| json["math"] == *name)?.1,
            variants: json["variants"].as_array()?.iter().map(Variant::from_json).collect::<Option<_>>()?,
        })
    }
}

impl Variant {
    fn to_json(&self) -> Value {
        let stored = |it: &Option<Stored>| it.as_ref().map(|it| json!([it.file, it.bytes.start, it.bytes.end]));
        let entry = |it: &Modules| json!({ "vulkan": stored(&it.vulkan), "wgpu": stored(&it.wgpu), "threads": it.thread_group_size });
        json!({ "number": self.number, "entryPoints": self.entry_points.iter().map(entry).collect::<Value>() })
    }

    fn from_json(json: &Value) -> Option<Variant> {
        let offset = |json: &Value| json.as_u64()?.try_into().ok();
        let stored = |json: &Value| {
            Some(Stored { file: json[0].as_str()?.to_owned(), bytes: offset(&json[1])?..offset(&json[2])? })
        };
        let entry = |json: &Value| Modules {
            vulkan: stored(&json["vulkan"]),
            wgpu: stored(&json["wgpu"]),
            thread_group_size: super::numbers(&json["threads"]).and_then(|size| size.try_into().ok()),
        };
        let entry_points = json["entryPoints"].as_array()?.iter().map(entry).collect();
        Some(Variant { number: json["number"].as_u64()?.try_into().ok()?, entry_points })
    }
}
