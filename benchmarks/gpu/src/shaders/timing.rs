//! Runs the cases, and prints a Markdown table.

use std::collections::BTreeMap;

use ash::vk;
use example_app::Result;
use example_app::shaders::square;
use example_app::vulkan::Context;

use super::case::{self, Case};
use super::data::Agreement;
use super::pipeline::Layout;
use super::resources::Resources;

const BUILD_ROUNDS: usize = 4;

pub fn run(cases: &[Case]) -> Result<()> {
    let builds = build_times(cases)?;
    // NVIDIA's driver can be loaded only some thirty times in a process, so this keeps it loaded.
    let context = Context::new(&case::requirements(cases))?;
    println!("On {}. Time, build time and size are ratios to the peer's.\n", context.name);
    println!("| Shader | Module | Peer, µs | Time | Peer's build, ms | Build time | Size | Words that differ |");
    println!("|---|---|---|---|---|---|---|---|");
    let mut ratios = BTreeMap::<&str, Vec<[f64; 3]>>::new();
    for (case, builds) in cases.iter().zip(builds) {
        let outcomes = match measure(case) {
            Ok(outcomes) => outcomes,
            Err(error) => {
                println!("| {} | failed: {error} |", case.name);
                continue;
            }
        };
        let (peer_time, with_itself) = outcomes[0];
        for ((module, &(time, agreement)), build) in case.modules.iter().zip(&outcomes).zip(&builds).skip(1) {
            let row = [time / peer_time, build / builds[0], module.words.len() as f64 / case.peer().words.len() as f64];
            let (name, label, [time, build, size]) = (&case.name, &module.label, row);
            print!("| {name} | {label} | {:.0} | {time:.3} | {:.1} | {build:.2} ", peer_time * 1e6, builds[0] * 1e3);
            print!("| {size:.2} | {} of {}", agreement.differing, agreement.written);
            if agreement.differing > 0 {
                print!(", by up to {:.1e}", agreement.furthest);
            }
            let races = with_itself.differing;
            println!(
                "{} |",
                if races > 0 { format!(" ({races} between two runs of the peer)") } else { String::new() }
            );
            ratios.entry(label).or_default().push(row);
        }
    }
    for (label, rows) in ratios {
        let mean = |column: usize| (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp();
        println!("| Geometric mean | {label} | | {:.3} | | {:.2} | {:.2} | |", mean(0), mean(1), mean(2));
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The least seconds that each module of each case takes to build.
fn build_times(cases: &[Case]) -> Result<Vec<Vec<f64>>> {
    let mut times = Vec::from_iter(cases.iter().map(|case| vec![f64::NAN; case.modules.len()]));
    let most = times.iter().map(Vec::len).max().unwrap_or(0);
    for round in 0..BUILD_ROUNDS {
        // Each compiler gets a new device, whose cache is empty.
        let contexts = (0..most).map(|_| Context::new(&case::requirements(cases))).collect::<Result<Vec<_>>>()?;
        for context in &contexts {
            // SAFETY: the builder has its defaults. The first pipeline loads the driver's compiler, and is not timed.
            unsafe { context.gpu().compute_pipeline(square::MAIN).build() }?;
        }
        for (case, times) in cases.iter().zip(&mut times) {
            for index in (round..round + case.modules.len()).map(|turn| turn % case.modules.len()) {
                let (context, module) = (&contexts[index], &case.modules[index]);
                if let Ok((_, seconds)) = Layout::new(context, case).and_then(|layout| layout.build(context, module)) {
                    times[index] = times[index].min(seconds);
                }
            }
        }
    }
    Ok(times)
}

/// The seconds that each module runs for, and how its results agree with those of a run of the peer's.
fn measure(case: &Case) -> Result<Vec<(f64, Agreement)>> {
    let context = &Context::new(&case::requirements(std::slice::from_ref(case)))?;
    let layout = Layout::new(context, case)?;
    let pipelines =
        case.modules.iter().map(|module| Ok(layout.build(context, module)?.0)).collect::<Result<Vec<_>>>()?;
    let bench = Bench { context, case, resources: Resources::new(context, case, &layout)?, layout: layout.raw };
    let outputs = &bench.resources.outputs;

    let once = bench.run(&pipelines[..1])?[0];
    let expected = outputs.iter().map(|output| output.read(context)).collect::<Result<Vec<_>>>()?;
    // The modules take turns, so that a change of the clock's speed reaches them alike.
    let rounds = ((0.2 / once) as usize).clamp(3, 41);
    let times = bench.run(&pipelines.repeat(rounds))?;
    let outcome = |(index, &pipeline)| {
        bench.run(&[pipeline])?;
        let mut agreement = Agreement::default();
        for (output, expected) in outputs.iter().zip(&expected) {
            agreement.add(&output.before, expected, &output.read(context)?, case.numbers("channels", [4])[0] as usize);
        }
        Ok((median(times.iter().copied().skip(index).step_by(pipelines.len()).collect()), agreement))
    };
    pipelines.iter().enumerate().map(outcome).collect()
}

struct Bench<'a> {
    context: &'a Context,
    case: &'a Case,
    resources: Resources<'a>,
    layout: vk::PipelineLayout,
}

impl Bench<'_> {
    /// Runs each pipeline on fresh outputs, and returns the seconds between timestamps around it.
    fn run(&self, pipelines: &[vk::Pipeline]) -> Result<Vec<f64>> {
        let (context, device, mut stamps) =
            (self.context, self.context.gpu().device(), vec![0_u64; pipelines.len() * 2]);
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(stamps.len() as u32);
        // SAFETY: the pipelines have this layout, whose every descriptor is written, and `submit` waits for them.
        unsafe {
            let queries = device.create_query_pool(&info, None)?;
            context.defer(move |device| device.destroy_query_pool(queries, None));
            context.submit(|commands| {
                let stamp = |query| {
                    context.barrier(commands);
                    device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, queries, query);
                };
                device.cmd_reset_query_pool(commands, queries, 0, info.query_count);
                for (first, &pipeline) in (0..).step_by(2).zip(pipelines) {
                    self.resources.outputs.iter().for_each(|output| output.reset(device, commands));
                    stamp(first);
                    self.record(commands, pipeline);
                    stamp(first + 1);
                }
            })?;
            device.get_query_pool_results(queries, 0, &mut stamps, vk::QueryResultFlags::TYPE_64)?;
            let period = context.instance.get_physical_device_properties(context.physical).limits.timestamp_period;
            Ok(stamps.chunks(2).map(|pair| (pair[1] - pair[0]) as f64 * f64::from(period) / 1e9).collect())
        }
    }

    /// # Safety
    /// `commands` must be recording, and `pipeline` must be one of this case.
    unsafe fn record(&self, commands: vk::CommandBuffer, pipeline: vk::Pipeline) {
        let (device, Resources { sets, push_constants, target, .. }) = (self.context.gpu().device(), &self.resources);
        let point = if target.is_some() { vk::PipelineBindPoint::GRAPHICS } else { vk::PipelineBindPoint::COMPUTE };
        let [x, y, z] = self.case.groups();
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, sets, &[]);
            if !push_constants.is_empty() {
                device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::ALL, 0, push_constants);
            }
            match target {
                Some(target) => {
                    self.context.pass(commands, Some(target), None, || device.cmd_draw(commands, 3, 1, 0, 0))
                }
                None => device.cmd_dispatch(commands, x, y, z),
            }
        }
    }
}
