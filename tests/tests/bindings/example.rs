//! The example draws the same picture through both back ends, and the validation layer has nothing to say.

use example_app::{vulkan, with_ash, with_wgpu};

use crate::devices::on_wgpu;

const SIZE: [u32; 2] = [160, 70];

#[test]
fn both_back_ends_draw_the_same_picture() {
    let (_, device) = with_wgpu::open_device(&on_wgpu::instance(), None).unwrap();
    let first = with_wgpu::draw(&device, SIZE).unwrap().pixels;
    on_wgpu::assert_silent();
    let context = vulkan::Context::new(&with_ash::requirements()).unwrap();
    let second = with_ash::draw(&context, SIZE).unwrap().pixels;
    assert!(context.validated || !cfg!(debug_assertions), "the validation layer is missing; see scripts/test");
    assert_eq!(context.messages(), [""; 0]);

    let differing = first.iter().zip(&second).filter(|(a, b)| a.abs_diff(**b) > 2).count();
    assert!(differing * 1000 < first.len(), "{differing} of {} bytes differ", first.len());
    // The largest sphere is orange and cream, and stands in the upper middle.
    let middle = (15..35).map(|row| &first[(row * 160 + 80) * 4..][..3]);
    assert!(middle.filter(|color| color[0] > 180 && color[2] < 110).count() > 5);
}

#[test]
fn the_noop_device_accepts_every_call() {
    assert!(with_wgpu::draw(&with_wgpu::noop_device(), SIZE).unwrap().pixels.iter().all(|&byte| byte == 0));
}
