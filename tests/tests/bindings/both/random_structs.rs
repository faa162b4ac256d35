//! Random structs reach a shader intact in all three forms, and come back. The build script writes the cases.

use super::{Device, Requirements};

macro_rules! case {
    ($name:ident, $path:literal, $shader:ident, $value:expr, $expected:expr) => {
        #[test]
        fn $name() {
            #[allow(unused_imports, reason = "only some structs have halves")]
            use shader_build_runtime::Half;
            shader_build_runtime::include_shader!($path as $shader);

            let (value, expected) = ($value, $expected);
            let device = Device::new(Requirements::new().with(&$shader::MAIN));
            let (constant, structured) = (&device.uniform(&value), &device.storage(&[Default::default(), value]));
            let (copies, found) = (
                device.storage(&[Default::default(), Default::default(), Default::default(), value]),
                device.storage(&[expected.map(|_| 0_i32); 3].concat()),
            );
            let group = device.bind($shader::Space0 { constant, structured, copies: &copies, found: &found }).unwrap();
            device.run_pushing($shader::MAIN, &group, &value);

            assert_eq!(device.read(&found).chunks(expected.len()).collect::<Vec<_>>(), [expected; 3]);
            assert_eq!(device.read(&copies), [value; 4]);
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/random_structs.rs"));
