//! The types of math crates, each as the array that it stands for. A buffer of one binds where the other is declared.

use super::{Data, Place};

macro_rules! as_array {
    ([$($generics:tt)*] $math:ty, $array:ty, $to_array:expr, $from_array:expr, $as_bytes:expr) => {
        impl<$($generics)*> Data for $math {
            type Fingerprint = <$array as Data>::Fingerprint;
            const SIZE: usize = <$array>::SIZE;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn put(&self, at: Place, bytes: &mut [u8]) {
                <$array>::put(&$to_array(self), at, bytes);
            }

            #[inline]
            fn get(at: Place, bytes: &[u8]) -> Self {
                $from_array(<$array>::get(at, bytes))
            }

            fn as_bytes(values: &[Self]) -> Option<&[u8]> {
                $as_bytes(values)
            }
        }
    };
}

#[cfg(feature = "glam")]
mod glam_types {
    use super::{Data, Place};

    fn bytes<T: bytemuck::Pod>(values: &[T]) -> Option<&[u8]> {
        Some(bytemuck::cast_slice(values))
    }

    macro_rules! vectors {
        ($($name:ident $array:ty),*) => {$(
            as_array!([] glam::$name, $array, glam::$name::to_array, glam::$name::from_array, bytes);
        )*};
    }
    vectors!(Vec2 [f32; 2], Vec3 [f32; 3], Vec4 [f32; 4], Quat [f32; 4], DVec2 [f64; 2], DVec3 [f64; 3], DVec4 [f64; 4]);
    vectors!(IVec2 [i32; 2], IVec3 [i32; 3], IVec4 [i32; 4], UVec2 [u32; 2], UVec3 [u32; 3], UVec4 [u32; 4]);

    macro_rules! matrices {
        ($($name:ident $scalar:ident $size:literal),*) => {$(
            as_array!(
                [] glam::$name, [[$scalar; $size]; $size], glam::$name::to_cols_array_2d,
                |columns| glam::$name::from_cols_array_2d(&columns), bytes
            );
        )*};
    }
    matrices!(Mat2 f32 2, Mat3 f32 3, Mat4 f32 4, DMat2 f64 2, DMat3 f64 3, DMat4 f64 4);
}

#[cfg(feature = "mint")]
mod mint_types {
    use super::{Data, Place};

    macro_rules! types {
        ($($name:ident $array:ty),*) => {$(
            as_array!([T: Data] mint::$name<T>, $array, |value: &Self| <$array>::from(*value), Self::from, |_| None);
        )*};
    }
    types!(Vector2 [T; 2], Vector3 [T; 3], Vector4 [T; 4]);
    types!(ColumnMatrix2 [[T; 2]; 2], ColumnMatrix2x3 [[T; 2]; 3], ColumnMatrix2x4 [[T; 2]; 4]);
    types!(ColumnMatrix3x2 [[T; 3]; 2], ColumnMatrix3 [[T; 3]; 3], ColumnMatrix3x4 [[T; 3]; 4]);
    types!(ColumnMatrix4x2 [[T; 4]; 2], ColumnMatrix4x3 [[T; 4]; 3], ColumnMatrix4 [[T; 4]; 4]);
}
