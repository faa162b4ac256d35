//! Buffer pointers.

use std::marker::PhantomData;

use super::{Data, Place};

/// The address of a `T` in device memory, HLSL's `vk::BufferPointer<T>`.
#[repr(transparent)]
pub struct DeviceAddress<T>(u64, PhantomData<fn() -> T>);

impl<T> DeviceAddress<T> {
    /// The address of nothing.
    pub const NULL: Self = Self::from_raw(0);

    /// Gives a type to the result of `vkGetBufferDeviceAddress`.
    pub const fn from_raw(address: u64) -> Self {
        DeviceAddress(address, PhantomData)
    }

    /// The address as a number.
    pub const fn raw(self) -> u64 {
        self.0
    }
}

impl<T: Data> DeviceAddress<T> {
    /// The address `count` elements further on.
    #[must_use]
    pub const fn offset(self, count: u64) -> Self {
        Self::from_raw(self.0.wrapping_add(count.wrapping_mul(T::SIZE as u64)))
    }
}

impl<T> Clone for DeviceAddress<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DeviceAddress<T> {}

impl<T> Default for DeviceAddress<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T> PartialEq for DeviceAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> std::fmt::Debug for DeviceAddress<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "DeviceAddress({:#x})", self.0)
    }
}

// SAFETY: it is a transparent `u64`, and no `T` is stored.
unsafe impl<T> bytemuck::Zeroable for DeviceAddress<T> {}
// SAFETY: it is a transparent `u64`, and no `T` is stored.
unsafe impl<T: 'static> bytemuck::Pod for DeviceAddress<T> {}

impl<T: Data> Data for DeviceAddress<T> {
    type Fingerprint = DeviceAddress<T::Fingerprint>;
    const SIZE: usize = 8;

    #[inline]
    fn put(&self, at: Place, bytes: &mut [u8]) {
        self.0.put(at, bytes);
    }

    #[inline]
    fn get(at: Place, bytes: &[u8]) -> Self {
        Self::from_raw(u64::get(at, bytes))
    }

    fn as_bytes(values: &[Self]) -> Option<&[u8]> {
        Some(bytemuck::cast_slice(values))
    }
}
