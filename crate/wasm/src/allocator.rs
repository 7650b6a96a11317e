//! Talc, with freed small blocks kept at hand. Values and syntax trees are made of those, and Talc alone spends a
//! ninth of an analysis on merging and splitting them.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr;

use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};

const STEP: usize = 16;
const ALIGNMENT: usize = 8;
const CLASSES: usize = 64;
/// In bytes, for each class. It bounds what one large input leaves behind.
const MOST_KEPT: usize = 1 << 19;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator {
    heap: new_wasm_dynamic_allocator(),
    lists: [const { FreeList { first: Cell::new(ptr::null_mut()), length: Cell::new(0) } }; CLASSES],
};

struct Allocator {
    heap: WasmDynamicTalc,
    lists: [FreeList; CLASSES],
}

/// Each block holds the address of the next.
struct FreeList {
    first: Cell<*mut u8>,
    length: Cell<usize>,
}

// SAFETY: this target has one thread, and Talc's constructor refuses any other.
unsafe impl Sync for Allocator {}

impl Allocator {
    /// Apart from `alloc`, whose usual way then needs no stack frame.
    #[inline(never)]
    unsafe fn take_from_heap(&self, layout: Layout) -> *mut u8 {
        unsafe { self.heap.alloc(layout) }
    }

    /// The list for a small block, and the layout with which the heap knows every block of that list.
    #[inline(always)]
    fn class(&self, layout: Layout) -> Option<(&FreeList, Layout)> {
        let class = layout.size().wrapping_sub(1) / STEP;
        let list = self.lists.get(class).filter(|_| layout.align() <= ALIGNMENT)?;
        Some((list, Layout::from_size_align((class + 1) * STEP, ALIGNMENT).ok()?))
    }
}

// Inlined at every use, these would be a quarter of the wasm.
// SAFETY: a listed block is one that the heap gave for its class's layout and that nobody uses, so it is large enough
// and aligned both for any request of that class and for the address that it holds.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.class(layout) {
            Some((list, _)) if list.length.get() > 0 => {
                list.length.set(list.length.get() - 1);
                list.first.replace(unsafe { list.first.get().cast::<*mut u8>().read() })
            }
            class => unsafe { self.take_from_heap(class.map_or(layout, |(_, rounded)| rounded)) },
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.class(layout) {
            Some((list, rounded)) if list.length.get() * rounded.size() < MOST_KEPT => {
                list.length.set(list.length.get() + 1);
                unsafe { block.cast::<*mut u8>().write(list.first.replace(block)) }
            }
            class => unsafe { self.heap.dealloc(block, class.map_or(layout, |(_, rounded)| rounded)) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        if self.class(layout).is_none() && self.class(wanted).is_none() {
            return unsafe { self.heap.realloc(block, layout, size) };
        }
        if self.class(layout).is_some() && (layout.size() - 1) / STEP == (size - 1) / STEP {
            return block;
        }
        let moved = unsafe { self.alloc(wanted) };
        if !moved.is_null() {
            unsafe {
                ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                self.dealloc(block, layout);
            }
        }
        moved
    }
}
