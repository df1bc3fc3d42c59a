//! What a C host sees of a bug.

use crate::{OrogenFiller, OrogenSampler};

/// The header lets threads share a handle in calls that take it as `const`, such as the two that clone.
const _: () = {
    const fn shared<T: Sync>() {}
    shared::<OrogenSampler>();
    shared::<OrogenFiller>();
};

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_a_routine_or_the_compiler_is_a_status_and_the_sampler_goes_on() {
    use std::ffi::CStr;
    use std::mem::MaybeUninit;
    use std::ptr;

    use orogen_runtime::sabotage::{MESSAGE, Point, with_panic};

    use crate::*;

    fn made<T>(make: impl FnOnce(Option<&mut MaybeUninit<Option<Box<T>>>>) -> OrogenStatus) -> Box<T> {
        let mut out = MaybeUninit::new(None);
        make(Some(&mut out));
        // SAFETY: it was initialised above.
        unsafe { out.assume_init() }.unwrap()
    }

    let builder = orogen_builder_new();
    let packs = made(|out| orogen_packs_open(Some(&builder), out, None));
    let name = c"noise_router.final_density".as_ptr();
    let grid = OrogenVolume { min: [0, 40, 0], size: [1, 32, 1], step: [1; 3] };
    for flags in [0, OROGEN_INTERPRETER] {
        // SAFETY: `name` is a C string, and the settings may be NULL.
        let function =
            made(|out| unsafe { orogen_function_load(Some(&packs), name, ptr::null(), flags, out, None) });
        let mut sampler = made(|out| orogen_sampler_new(Some(&function), 1, out, None));
        let mut fill = |values: &mut [f64; 32], error: Option<&mut MaybeUninit<_>>| {
            // SAFETY: the buffer has the length that is given.
            unsafe {
                orogen_sampler_fill_f64(Some(&mut sampler), Some(&grid), values.as_mut_ptr(), 32, error)
            }
        };
        let mut values = [0.0; 32];
        for point in [Point::Planning, Point::Generating, Point::Routine] {
            let error = made(|error| {
                let status = with_panic(point, 0, || fill(&mut values, error));
                assert_eq!(status, OROGEN_ERROR_INTERNAL, "flags {flags}, {point:?}");
                status
            });
            // SAFETY: the text lives as long as the error.
            let message = unsafe { CStr::from_ptr(orogen_error_message(Some(&error))) };
            assert_eq!(message.to_str(), Ok(&*format!("a bug in Orogen: {MESSAGE}")));
        }
        assert_eq!(fill(&mut values, None), OROGEN_OK);

        let mut fresh = made(|out| orogen_sampler_new(Some(&function), 1, out, None));
        let mut right = [1.0; 32];
        // SAFETY: as above.
        unsafe { orogen_sampler_fill_f64(Some(&mut fresh), Some(&grid), right.as_mut_ptr(), 32, None) };
        assert_eq!(values.map(f64::to_bits), right.map(f64::to_bits));
    }
}
