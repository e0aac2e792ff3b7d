(** * The definitions

    This page and a dictionary's [Statement.v] are all that a reader has to believe; Coq checks the rest.
    Numbers in brackets refer to You and Vidal, "Geometric Conditions for Subspace-Sparse Recovery", ICML 2015. *)

From Coq Require Export Rbase Rfunctions R_sqrt List.
Export ListNotations.
Open Scope R_scope.

(** ** Vectors.  Of a vector of R^n, only the entries 0, ..., n - 1 matter. *)

Definition vector := nat -> R.

Fixpoint sum (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S k => sum k f + f k end.

(** The largest of 0 and those [f j], for j < n, that [keep] keeps. *)
Fixpoint maximum (n : nat) (keep : nat -> bool) (f : nat -> R) : R :=
  match n with O => 0 | S k => Rmax (maximum k keep f) (if keep k then f k else 0) end.

Definition equal n (u v : vector) := forall i, (i < n)%nat -> u i = v i.
Definition dot n (u v : vector) := sum n (fun i => u i * v i).
Definition norm n (u : vector) := sqrt (dot n u u).
Definition combination n (a : nat -> vector) (x : vector) : vector := fun i => sum n (fun j => x j * a j i).

(** ** A dictionary Pi: [size] atoms of R^[dimension].  The marked atoms are Phi, and the others Psi.
    Here N counts all the atoms; the paper's N counts the outliers.  The paper also asks for unit atoms, and for
    outliers outside R(Phi).  These definitions ask for neither. *)

Record dictionary := { dimension : nat; size : nat; atom : nat -> vector; marked : nat -> bool }.

Section Conditions.
  Variable Pi : dictionary.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).

  Definition inlier j := (j < N)%nat /\ marked Pi j = true.
  Definition outlier j := (j < N)%nat /\ marked Pi j = false.
  Definition nonzero (v : vector) := 0 < norm D v.

  (** Pi x = xi;  x is zero on the outliers;  xi lies in R(Phi)  (Section 1.1). *)
  Definition represents (x xi : vector) := equal D xi (combination N (atom Pi) x).
  Definition subspace_sparse (x : vector) := forall k, outlier k -> x k = 0.
  Definition in_span (xi : vector) := exists x, subspace_sparse x /\ represents x xi.

  (** The infinity norms of Phi^T v and Psi^T v.  With no outliers, the second is 0. *)
  Definition correlation (v : vector) j := Rabs (dot D (atom Pi j) v).
  Definition inlier_max v := maximum N (marked Pi) (correlation v).
  Definition outlier_max v := maximum N (fun j => negb (marked Pi j)) (correlation v).

  (** *** Basis pursuit (5) succeeds: for each signal of R(Phi), every minimiser is subspace-sparse. *)

  Definition l1 (x : vector) := sum N (fun j => Rabs (x j)).
  Definition minimiser x xi := represents x xi /\ forall y, represents y xi -> l1 x <= l1 y.
  Definition BP := forall xi x, in_span xi -> minimiser x xi -> subspace_sparse x.

  (** *** OMP (Section 2.1) succeeds: for each signal of R(Phi), however it breaks ties, it selects only inliers.
      An outlier that is selected counts as a failure even if its final coefficient is 0, as in the proof of
      Theorem 9.  This asks more than Section 1.1, which looks only at the final coefficients. *)

  (** eta is the component of xi orthogonal to the atoms [chosen]. *)
  Definition residual (xi : vector) (chosen : list nat) (eta : vector) :=
    (exists x, (forall j, ~ In j chosen -> x j = 0) /\ represents x (fun i => xi i - eta i)) /\
    forall j, In j chosen -> dot D (atom Pi j) eta = 0.

  Inductive omp_selects (xi : vector) : list nat -> Prop :=
  | omp_start : omp_selects xi []
  | omp_step chosen eta j :
      omp_selects xi chosen -> residual xi chosen eta -> nonzero eta ->
      (j < N)%nat -> (forall k, (k < N)%nat -> correlation eta k <= correlation eta j) ->
      omp_selects xi (j :: chosen).

  Definition OMP := forall xi chosen, in_span xi -> omp_selects xi chosen -> Forall inlier chosen.

  (** *** The inradius (Definition 2) of K, the convex hull of the inliers and their negatives. *)

  Definition in_hull (v : vector) := exists p q : vector,
    (forall j, 0 <= p j /\ 0 <= q j) /\ subspace_sparse p /\ subspace_sparse q /\
    sum N (fun j => p j + q j) = 1 /\ represents (fun j => p j - q j) v.

  Definition ball_fits (r : R) := exists centre, in_span centre /\
    forall v, in_span v -> norm D (fun i => v i - centre i) <= r -> in_hull v.

  Definition is_inradius (r : R) := ball_fits r /\ forall t, ball_fits t -> t <= r.
  Definition inradius_between (low high : R) := exists r, is_inradius r /\ low <= r <= high.

  (** *** The dual points (Definitions 5 and 6) are the extreme points of the polar of K. *)

  Definition in_polar (eta : vector) := in_span eta /\ inlier_max eta <= 1.

  Definition dual_point (eta : vector) := in_polar eta /\
    forall lambda eta1 eta2, 0 < lambda < 1 -> in_polar eta1 -> in_polar eta2 ->
      equal D eta (fun i => (1 - lambda) * eta1 i + lambda * eta2 i) -> equal D eta1 eta2.

  (** *** The PRC (10) and the DRC (11).  In (8) and (9), mu(Psi, X) is taken as a least upper bound.
      Both r and mu exist if some inlier is not zero.  Otherwise neither does, and both conditions are false. *)

  Definition is_coherence_with (X : vector -> Prop) (mu : R) :=
    is_lub (fun t => exists eta, X eta /\ nonzero eta /\ t = outlier_max eta / norm D eta) mu.

  Definition PRC := exists r mu, is_inradius r /\ is_coherence_with in_span mu /\ r > mu.
  Definition DRC := exists r mu, is_inradius r /\ is_coherence_with dual_point mu /\ r > mu.

  (** *** The hypothesis (4) of Theorem 14, for M inliers.  The theorem is about unit atoms. *)

  Definition unit_atoms := forall j, (j < N)%nat -> norm D (atom Pi j) = 1.
  Definition inlier_count := sum N (fun j => if marked Pi j then 1 else 0).
  Definition coherence :=
    maximum N (fun _ => true) (fun j => maximum N (fun k => negb (j =? k)) (correlation (atom Pi j))).

  Definition Theorem14 := coherence < 1 / (2 * inlier_count - 1).
End Conditions.

(** ** From a matrix, given row by row, to a dictionary.  Each column is an atom; columns count from 0.
    The first row sets the number of atoms.  A shorter row is padded with zeros and a longer one is cut, an index
    past the last column marks nothing, and [normalised] leaves a zero atom zero. *)

Definition columns (matrix : list (list R)) (inliers : list nat) : dictionary :=
  {| dimension := length matrix;
     size := length (hd [] matrix);
     atom := fun j i => nth j (nth i matrix []) 0;
     marked := fun j => existsb (Nat.eqb j) inliers |}.

Definition normalised (Pi : dictionary) : dictionary :=
  {| dimension := dimension Pi;
     size := size Pi;
     atom := fun j i => atom Pi j i / norm (dimension Pi) (atom Pi j);
     marked := marked Pi |}.
