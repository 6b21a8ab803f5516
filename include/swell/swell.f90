! Swell for Fortran, over swell.h. Compile it with your program. docs/languages.md is the manual.
! Each call takes an optional `stat`, which is 0 on success. Without it, a failure stops the program with its cause.
module swell
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: swell_sweep, swell_cells, swell_solver, swell_error
  public :: swell_lower, swell_upper, swell_forward, swell_backward, swell_sgs, swell_ic0, swell_ilu0

  enum, bind(c)
    enumerator :: swell_lower, swell_upper, swell_forward, swell_backward, swell_sgs, swell_ic0, swell_ilu0
  end enum

  ! A copy is the same solver. Destroy one of them, once.
  type :: swell_solver
    type(c_ptr), private :: handle = c_null_ptr
    integer, private :: rows = 0, entries = 0
  contains
    procedure :: create, set_values, apply, relax, destroy
  end type

  type, bind(c) :: axis
    integer(c_long) :: first, beyond, step
  end type

  abstract interface
    ! Runs the cells first + k * step, for k from 0 to count - 1, in order. Threads call it at once.
    subroutine swell_cells(context, first, step, count) bind(c)
      import
      type(c_ptr), value :: context
      integer(c_long), intent(in) :: first(*), step(*)
      integer(c_long), value :: count
    end subroutine
  end interface

  interface
    type(c_ptr) function c_error() bind(c, name="swell_error")
      import
    end function
    integer(c_int) function c_sweep(rank, axes, count, distances, cost, cells, context) bind(c, name="swell_sweep_cells")
      import
      integer(c_int), value :: rank, count
      type(axis), intent(in) :: axes(*)
      integer(c_int), intent(in), optional :: distances(*)
      integer(c_long), value :: cost
      type(c_funptr), value :: cells
      type(c_ptr), value :: context
    end function
    integer(c_int) function c_create(made, kind, rows, starts, columns, values, base) bind(c, name="swell_solver_create")
      import
      type(c_ptr), intent(out) :: made
      integer(c_int), value :: kind, rows, base
      integer(c_int), intent(in) :: starts(*), columns(*)
      real(c_double), intent(in) :: values(*)
    end function
    integer(c_int) function c_set_values(solver, values) bind(c, name="swell_solver_set_values")
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: values(*)
    end function
    integer(c_int) function c_apply(solver, b, x) bind(c, name="swell_solver_apply")
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: b(*)
      real(c_double), intent(inout) :: x(*)
    end function
    integer(c_int) function c_relax(solver, b, x, omega) bind(c, name="swell_solver_relax")
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: b(*)
      real(c_double), intent(inout) :: x(*)
      real(c_double), value :: omega
    end function
    subroutine c_destroy(solver) bind(c, name="swell_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine
    integer(c_int) function c_refuse(cause) bind(c, name="swell_refuse")
      import
      character(kind=c_char), intent(in) :: cause(*)
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  function swell_error() result(cause)
    character(:), allocatable :: cause
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_error(), letters, [strlen(c_error())])
    cause = transfer(letters, repeat(" ", size(letters)))
  end function

  subroutine conclude(status, stat)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    if (present(stat)) then
      stat = status
    else if (status /= 0) then
      error stop "swell: " // swell_error()
    end if
  end subroutine

  ! Whether the sizes are wrong, which is then the outcome of the call.
  logical function refuses(wrong, stat)
    logical, intent(in) :: wrong
    integer, intent(out), optional :: stat
    refuses = wrong
    if (wrong) call conclude(c_refuse("the sizes of the arrays do not agree" // c_null_char), stat)
  end function

  ! The loops `do index = first, last, step`, outermost first. Each column of `distances` is one distance.
  subroutine swell_sweep(first, last, cells, step, distances, cost, context, stat)
    integer, intent(in) :: first(:), last(:)
    procedure(swell_cells) :: cells
    integer, intent(in), optional :: step(:), cost
    integer(c_int), intent(in), optional, contiguous :: distances(:, :)
    type(c_ptr), intent(in), optional :: context
    integer, intent(out), optional :: stat
    type(axis) :: axes(size(first))
    type(c_ptr) :: given
    integer(c_long) :: cycles
    integer(c_int) :: count

    if (refuses(size(last) /= size(first), stat)) return
    axes%step = 1
    if (present(step)) then
      if (refuses(size(step) /= size(first), stat)) return
      axes%step = step
    end if
    axes%first = first
    axes%beyond = last + sign(1_c_long, axes%step)
    count = 0
    if (present(distances)) then
      if (refuses(size(distances, 1) /= size(first), stat)) return
      count = size(distances, 2)
    end if
    cycles = 0
    if (present(cost)) cycles = cost
    given = c_null_ptr
    if (present(context)) given = context
    call conclude(c_sweep(size(first), axes, count, distances, cycles, c_funloc(cells), given), stat)
  end subroutine

  ! Compressed rows, counted from 1.
  subroutine create(solver, kind, starts, columns, values, stat)
    class(swell_solver), intent(inout) :: solver
    integer(c_int), intent(in) :: kind, starts(:), columns(:)
    real(c_double), intent(in) :: values(:)
    integer, intent(out), optional :: stat
    call solver%destroy()
    if (refuses(size(starts) == 0, stat)) return
    solver%rows = size(starts) - 1
    solver%entries = starts(size(starts)) - 1
    if (refuses(min(size(columns), size(values)) < solver%entries, stat)) return
    call conclude(c_create(solver%handle, kind, solver%rows, starts, columns, values, 1), stat)
  end subroutine

  subroutine set_values(solver, values, stat)
    class(swell_solver), intent(inout) :: solver
    real(c_double), intent(in) :: values(:)
    integer, intent(out), optional :: stat
    if (refuses(size(values) < solver%entries, stat)) return
    call conclude(c_set_values(solver%handle, values), stat)
  end subroutine

  subroutine apply(solver, b, x, stat)
    class(swell_solver), intent(in) :: solver
    real(c_double), intent(in) :: b(:)
    real(c_double), intent(inout) :: x(:)
    integer, intent(out), optional :: stat
    if (refuses(size(b) /= solver%rows .or. size(x) /= solver%rows, stat)) return
    call conclude(c_apply(solver%handle, b, x), stat)
  end subroutine

  subroutine relax(solver, b, x, omega, stat)
    class(swell_solver), intent(in) :: solver
    real(c_double), intent(in) :: b(:), omega
    real(c_double), intent(inout) :: x(:)
    integer, intent(out), optional :: stat
    if (refuses(size(b) /= solver%rows .or. size(x) /= solver%rows, stat)) return
    call conclude(c_relax(solver%handle, b, x, omega), stat)
  end subroutine

  subroutine destroy(solver)
    class(swell_solver), intent(inout) :: solver
    call c_destroy(solver%handle)
    solver%handle = c_null_ptr
  end subroutine

end module
