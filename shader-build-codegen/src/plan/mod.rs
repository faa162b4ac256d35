//! What a file's module will hold, and under which names.

mod elements;
mod spaces;
mod vertices;

use shader_build_reflect::outputs::{Outputs, Record};
use shader_build_reflect::{Fingerprints, Reflection};

pub use spaces::{Binding, Class, Space};
pub use vertices::{VertexBuffer, locations};

use crate::names::{Scope, pascal_case, snake_case};

pub struct Plan {
    pub path: String,
    pub outputs: Outputs,
    pub record: Record,
    /// The file's reflection, with the structs that planning adds.
    pub reflection: Reflection,
    pub interface: u64,
    pub struct_fingerprints: Vec<u64>,
    pub spaces: Vec<Space>,
    pub entries: Vec<Entry>,
    pub names: Names,
}

pub struct Entry {
    pub type_name: String,
    pub constant_name: String,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// Indices into the spaces: those that it could use, and those that it does.
    pub declared: Vec<usize>,
    pub used: Vec<usize>,
}

/// Rust names, in the order of the reflection's lists.
pub struct Names {
    pub structs: Vec<String>,
    pub fields: Vec<Vec<String>>,
    pub enums: Vec<String>,
    pub constants: Vec<String>,
    pub permutation: String,
    /// The enum of each permutation axis that has values.
    pub axes: Vec<Option<String>>,
    pub specialization: String,
}

impl Plan {
    pub fn load(outputs: &Outputs, path: &str) -> Result<Plan, String> {
        Plan::of_record(outputs, path, outputs.record(path)?)
    }

    pub fn of_record(outputs: &Outputs, path: &str, record: Record) -> Result<Plan, String> {
        if let Some(error) = &record.error {
            return Err(format!("`{path}` does not compile on its own:\n{error}"));
        }
        let mut reflection = outputs.reflection(path)?;

        let interface = reflection.interface_fingerprint();
        elements::wrap_odd_elements(&mut reflection);
        let vertex_buffers = vertices::plan(&mut reflection)?;
        let mut fingerprints = Fingerprints::new(&reflection);
        let struct_fingerprints = (0..reflection.structs.len()).map(|index| fingerprints.of_struct(index)).collect();
        let (mut spaces, entry_spaces) = spaces::plan(&reflection, &mut fingerprints);

        // In a clash, the names that the manual promises win over HLSL's, and HLSL's over the rest.
        let mut scope = Scope::of_module();
        for space in &mut spaces {
            space.name = scope.claim(&format!("Space{}", space.name));
        }
        let field_names = |fields: &[shader_build_reflect::Field]| {
            let mut scope = Scope::default();
            fields.iter().map(|field| scope.claim(&field.name)).collect()
        };
        let names = Names {
            structs: reflection.structs.iter().map(|item| scope.claim(&item.name)).collect(),
            fields: reflection.structs.iter().map(|item| field_names(&item.fields)).collect(),
            enums: reflection.enums.iter().map(|item| scope.claim(&item.name)).collect(),
            constants: reflection.constants.iter().map(|item| scope.claim(&item.name)).collect(),
            permutation: scope.claim("Permutation"),
            axes: (reflection.permutations.iter())
                .map(|axis| (!axis.values.is_empty()).then(|| scope.claim(&pascal_case(&axis.name))))
                .collect(),
            specialization: scope.claim("Specialization"),
        };
        for space in &mut spaces {
            space.layout_name = scope.claim(&space.name.replacen("Space", "Layout", 1));
        }
        let entries = (reflection.entry_points.iter().zip(vertex_buffers).zip(entry_spaces))
            .map(|((entry, vertex_buffers), (declared, used))| Entry {
                constant_name: scope.claim(&snake_case(&entry.name).to_ascii_uppercase()),
                type_name: scope.claim(&pascal_case(&entry.name)),
                vertex_buffers,
                declared,
                used,
            })
            .collect();
        let (path, outputs) = (path.to_owned(), outputs.clone());
        Ok(Plan { path, outputs, record, reflection, interface, struct_fingerprints, spaces, entries, names })
    }
}
