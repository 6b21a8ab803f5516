! A Gauss-Seidel sweep and a triangular solve from Fortran, each compared with its plain loop.
module plate
  use, intrinsic :: iso_c_binding
  implicit none
  real(c_double), allocatable :: u(:, :)
contains
  subroutine relax(context, first, step, count) bind(c)
    type(c_ptr), value :: context
    integer(c_long), intent(in) :: first(*), step(*)
    integer(c_long), value :: count
    integer(c_long) :: i, j, k
    do k = 0, count - 1
      j = first(1) + k * step(1)
      i = first(2) + k * step(2)
      u(i, j) = 0.25d0 * (((u(i - 1, j) + u(i + 1, j)) + u(i, j - 1)) + u(i, j + 1))
    end do
  end subroutine
end module

program example
  use plate
  use swell
  implicit none
  integer, parameter :: n = 3000, sweeps = 5
  real(c_double), allocatable :: v(:, :)
  real(c_double) :: x(3)
  type(swell_solver) :: solver
  integer :: i, j, sweep, stat
  integer(c_long) :: times(3), rate

  allocate (u(n, n))
  call random_number(u)
  v = u
  call system_clock(times(1), rate)
  do sweep = 1, sweeps
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = 0.25d0 * (((v(i - 1, j) + v(i + 1, j)) + v(i, j - 1)) + v(i, j + 1))
      end do
    end do
  end do
  call system_clock(times(2))
  do sweep = 1, sweeps
    call swell_sweep([2, 2], [n - 1, n - 1], relax)
  end do
  call system_clock(times(3))
  if (maxval(abs(u - v)) > 0) error stop "the sweeps differ"
  print "(a, f0.1, a)", "Equal results, ", real(times(2) - times(1)) / real(times(3) - times(2)), " times as fast."

  call solver%create(swell_lower, [1, 2, 4, 6], [1, 1, 2, 2, 3], [2d0, 1d0, 4d0, 3d0, 5d0])
  call solver%apply([2d0, 9d0, 21d0], x)
  print "(a, 3f4.1)", "x =", x
  call solver%set_values([2d0, 1d0, 0d0, 3d0, 5d0], stat)
  if (stat /= 0) print "(a)", swell_error()
  call solver%destroy()
end program
