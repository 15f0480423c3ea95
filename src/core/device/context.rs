//! An open GPU, through `wgpu`: buffers of words, kernels, and failures as errors.

use crate::{Error, ErrorKind, Result};
use pollster::block_on;
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};
use wgpu::{Adapter, Buffer, BufferUsages, ComputePipeline};

const WORD_BYTES: usize = size_of::<u32>();
/// No buffer is larger than this, so that a card with little memory can hold several.
const LARGEST_BUFFER: u64 = 256 << 20;

/// The machine's fastest adapter, which may be a software driver.
pub(crate) fn find_adapter() -> Result<Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        // Debug builds would otherwise load the driver's validation layers.
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    block_on(instance.request_adapter(&options)).map_err(|_| {
        Error::new(ErrorKind::Device, "there is no GPU adapter")
            .fix("install your GPU's driver for Vulkan, Metal or DirectX 12, or use --device cpu")
    })
}

pub(super) fn failure(problem: String) -> Error {
    Error::new(ErrorKind::Device, problem).fix("use --device cpu, which plays the same games")
}

fn lost(cause: &str) -> Error {
    let problem = match cause.trim() {
        "" => "the GPU was lost".to_owned(),
        cause => format!("the GPU was lost: {cause}"),
    };
    Error::new(ErrorKind::Device, problem)
        .fix("a run keeps its checkpoint, so resume it, if need be with --device cpu")
}

fn describe(error: &wgpu::Error) -> Error {
    if let wgpu::Error::OutOfMemory { .. } = error {
        return Error::new(ErrorKind::Device, "the GPU's memory is full").fix(
            "a run keeps its checkpoint, so free some and resume, or resume with --device cpu",
        );
    }
    let cause = error.to_string();
    let words: Vec<&str> = cause.split_whitespace().collect();
    failure(format!("the GPU failed: {}", words.join(" ")))
}

/// How many storage buffers a kernel binds: first those that it only reads, then those it writes.
#[derive(Clone, Copy)]
pub(crate) struct Bindings {
    pub read: u32,
    pub written: u32,
}

/// Commands are queued, so the failure of any of them shows when a buffer is next read.
pub(crate) struct GpuContext {
    device: wgpu::Device,
    queue: wgpu::Queue,
    name: String,
    /// The first failure. Nothing that the device does after it is trusted.
    fault: Arc<OnceLock<Error>>,
    /// A loss is reported late, after the failures that it has caused.
    loss: Arc<OnceLock<Error>>,
}

impl GpuContext {
    pub(crate) fn open(adapter: &Adapter) -> Result<Self> {
        let name = adapter.get_info().name;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&descriptor))
            .map_err(|cause| failure(format!("cannot open {name}: {cause}")))?;

        let (fault, loss): (Arc<OnceLock<_>>, Arc<OnceLock<_>>) = Default::default();
        let (on_error, on_loss) = (fault.clone(), loss.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(describe(&error))));
        device.set_device_lost_callback(move |_, cause| _ = on_loss.set(lost(&cause)));
        Ok(Self {
            device,
            queue,
            name,
            fault,
            loss,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The most words that a buffer should hold.
    pub(crate) fn buffer_words(&self) -> usize {
        let limits = self.device.limits();
        let allowed = limits.max_storage_buffer_binding_size;
        LARGEST_BUFFER.min(allowed).min(limits.max_buffer_size) as usize / WORD_BYTES
    }

    /// Compiles an entry point of WGSL, with these values for its overridable constants. Its
    /// workgroup memory begins with any contents.
    pub(crate) fn kernel(
        &self,
        source: &str,
        entry_point: &str,
        constants: &[(&str, f64)],
        Bindings { read, written }: Bindings,
    ) -> Result<ComputePipeline> {
        let device = &self.device;
        let entry = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage {
                    read_only: binding < read,
                },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let buffers = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &Vec::from_iter((0..read + written).map(entry)),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&buffers)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let kernel = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        self.check().map(|()| kernel)
    }

    /// A storage buffer of so many zeros, and at least one.
    pub(crate) fn buffer(&self, words: usize) -> Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        self.allocate((words.max(1) * WORD_BYTES) as u64, usage)
    }

    /// A storage buffer that holds these words.
    pub(crate) fn upload(&self, words: &[u32]) -> Buffer {
        let buffer = self.buffer(words.len());
        self.queue
            .write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        buffer
    }

    pub(crate) fn dispatch(
        &self,
        kernel: &ComputePipeline,
        buffers: &[&Buffer],
        workgroups: usize,
    ) {
        let entries = buffers.iter().zip(0..);
        let entries = entries.map(|(buffer, binding)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &kernel.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(kernel);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(workgroups as u32, 1, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for all the commands so far, and returns a buffer's words.
    pub(crate) fn read(&self, buffer: &Buffer) -> Result<Vec<u32>> {
        let copy = self.allocate(buffer.size(), BufferUsages::MAP_READ);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, buffer.size());
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., |_| {});

        // wgpu panics if the device is lost while it waits.
        let wait = || self.device.poll(wgpu::PollType::wait_indefinitely());
        let has_waited = matches!(catch_unwind(AssertUnwindSafe(wait)), Ok(Ok(_)));
        self.check()?;
        match copy.get_mapped_range(..) {
            Ok(bytes) if has_waited => {
                let (words, _) = bytes.as_chunks();
                Ok(words.iter().copied().map(u32::from_ne_bytes).collect())
            }
            _ => Err(lost("")),
        }
    }

    fn allocate(&self, size: u64, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    fn check(&self) -> Result<()> {
        let error = self.loss.get().or(self.fault.get());
        error.cloned().map_or(Ok(()), Err)
    }

    /// Loses the device for good.
    #[cfg(test)]
    pub(crate) fn destroy(&self) {
        self.device.destroy();
    }

    /// Asks for large buffers, without touching them, until the driver has no more. A software
    /// driver's memory is the process's address space, so that is limited meanwhile.
    #[cfg(all(test, target_os = "linux"))]
    pub(crate) fn exhaust_memory(&self) {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        let usual = getrlimit(Resource::As);
        let current = Some(usual.current.unwrap_or(u64::MAX).min(1 << 38));
        setrlimit(Resource::As, Rlimit { current, ..usual }).unwrap();
        let size = self.device.limits().max_buffer_size.min(1 << 31);
        let mut held = Vec::new();
        while self.check().is_ok() {
            held.push(self.allocate(size, BufferUsages::STORAGE));
        }
        setrlimit(Resource::As, usual).unwrap();
    }
}
